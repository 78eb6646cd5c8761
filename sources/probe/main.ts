// The entry point in each frame's isolated world, where the page can neither see the probe nor change its built-ins.
import { Probe } from './probe.js';
import type { ProbeSettings } from './protocol.js';

interface World {
  probe?: Probe;
  [binding: string]: unknown;
}

/** Safe to repeat. A frame's first document may hand its window, and with it this world, on to the next. */
export function install({ binding, channel, watchInput }: ProbeSettings): void {
  const world = globalThis as World;
  if (world.probe?.document === document) return;
  world.probe?.stop();
  world.probe = new Probe(
    channel,
    (message) => (world[binding] as (payload: string) => void)(JSON.stringify(message)),
    watchInput,
  );
}
