// A page may have hundreds of frames that are out of sight, with nothing going on in them. A call to each would be most
// of a step's time.
import type { Reading } from '../probe/protocol.js';
import { ignoreFailure } from './deadline.js';
import type { FrameProbe } from './frame-probe.js';

/**
 * Has each of them look for changes that fire no event, as the part of a page below the fold does. One that finds any
 * says so before this resolves, and is dormant no more.
 */
export async function glanceAt(dormant: Iterable<FrameProbe>, worldName: string): Promise<void> {
  // The one command that runs a script in every frame of a process.
  const script = { source: 'globalThis.probe?.glance()', worldName, runImmediately: true };
  const glances = Array.from(new Set(Array.from(dormant, ({ session }) => session)), async (session) => {
    const { identifier } = await session.send('Page.addScriptToEvaluateOnNewDocument', script);
    session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(ignoreFailure);
  });
  await Promise.all(glances);
}

export function noteFramesOnScreen(probes: readonly FrameProbe[], readings: ReadonlyMap<FrameProbe, Reading>): void {
  const framesIn = new Map<FrameProbe, Set<string> | undefined>();
  const isShown = ({ owner }: FrameProbe): boolean => {
    if (!owner) return true;
    const { layout } = readings.get(owner.probe) ?? {};
    if (!framesIn.has(owner.probe))
      framesIn.set(owner.probe, layout && new Set(layout.flatMap(({ id, frame_box }) => (frame_box ? id : []))));
    return framesIn.get(owner.probe)?.has(owner.id) !== false && isShown(owner.probe);
  };
  for (const probe of probes) probe.onScreen = isShown(probe);
}
