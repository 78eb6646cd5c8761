// Times our pixel diff and components against pixelmatch's diff alone. Run `npm run build` first.
import os from 'node:os';
import pixelmatch from 'pixelmatch';
import { changedBoxes } from '../dist/imaging/compare.js';
import { decode } from '../dist/imaging/decode.js';

const WARM_UPS = 10;
const ROUNDS = 50;

function imagesOf(run) {
  const file = (side) => `${import.meta.dirname}/../fixtures/runs/${run}/steps/step_001_${side}.png`;
  return Promise.all([decode({ path: file('before') }), decode({ path: file('after') })]);
}

/** In processor time and in turns, so that other work on the machine favours neither. */
function medianTimes(contestants) {
  const times = contestants.map(() => []);
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (const [index, run] of contestants.entries()) {
      const started = process.cpuUsage();
      run();
      const { user, system } = process.cpuUsage(started);
      if (round >= WARM_UPS) times[index].push((user + system) / 1000);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[ROUNDS / 2]);
}

const CHANGES = {
  'a field and its error message': 'login_error',
  'a chart redrawn': 'visual_only_change',
  'every pixel (a backdrop)': 'modal_checkout',
};

console.log(`1280x720, median processor time of ${ROUNDS}; Node ${process.version}, ${os.cpus()[0].model}\n`);
console.log('| Change | Diff and components | pixelmatch, diff only | Ratio |\n|---|---|---|---|');
for (const [change, run] of Object.entries(CHANGES)) {
  const [before, after] = await imagesOf(run);
  // pixelmatch at its fastest: it draws no output and does not look for anti-aliasing.
  const [ours, theirs] = medianTimes([
    () => changedBoxes(before, after),
    () => pixelmatch(before.data, after.data, undefined, after.width, after.height, { includeAA: true }),
  ]);
  console.log(`| ${change} | ${ours.toFixed(2)} ms | ${theirs.toFixed(2)} ms | ${(theirs / ours).toFixed(1)}x |`);
}
