import type { ImageHandle } from '../../model/image.js';
import type { ScreenFrame } from '../../sources/cdp/port.js';
import type { Threshold } from '../../sources/probe/input/protocol.js';

/** A frame is stamped as it leaves the compositor, so for this long after a change the latest may still be an old one. */
const IN_FLIGHT_MS = 100;

/** The latest screencast frame's image, if it is known to be later than the last change and earlier than the input. */
export function frameAt(
  { drawnAt, time }: Pick<Threshold, 'drawnAt' | 'time'>,
  latest: ScreenFrame | undefined,
): ImageHandle | undefined {
  if (drawnAt === undefined || latest?.drawnAt === undefined || time - drawnAt < IN_FLIGHT_MS) return undefined;
  return latest.drawnAt > drawnAt && latest.drawnAt < time ? latest.image : undefined;
}
