// The time that `bd-flow --help` takes, beside a Node that does nothing.
import { execFileSync } from 'node:child_process';
import { median, timed } from '../rig/numbers.mjs';
import { BD_FLOW } from '../rig/places.mjs';

const ROUNDS = 21;

const timeNode = async (...args) => (await timed(() => execFileSync(process.execPath, args))).ms;

export async function measure() {
  const results = { bareMs: [], helpMs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    results.bareMs.push(await timeNode('-e', '0'));
    results.helpMs.push(await timeNode(BD_FLOW, '--help'));
  }
  console.error(`bd-flow --help ${median(results.helpMs)} ms, node -e 0 ${median(results.bareMs)} ms`);
  return results;
}
