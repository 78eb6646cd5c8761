// Plays the tasks in Gitea once, and prints what each step cost and got wrong.
import { program } from 'commander';
import { playJourney, withJourneys } from './field/journeys.mjs';
import { sum } from './rig/numbers.mjs';

const MAX_TOKENS = 10_000;

const { show } = program.name('node bench/journeys.mjs').option('--show', 'print every observation').parse().opts();
const journeys = await withJourneys(playJourney).catch(({ message }) => program.error(message));
for (const { id, steps } of journeys) {
  for (const { action, text } of show ? steps : [])
    console.log(`  ${action.type} ${action.target ?? action.url ?? ''}\n${text.replace(/^/gm, '    | ')}`);
  const faults = steps.flatMap((step, index) => step.faults.map((fault) => `step ${index + 1} ${fault}`));
  console.log(faults.length > 0 ? 'WRONG' : 'ok   ', id, `[${steps.map(({ tokens }) => tokens)}]`, faults.join('; '));
}
const steps = journeys.flatMap((journey) => journey.steps);
const faults = steps.flatMap((step) => step.faults).length;
const tokens = sum(steps.map((step) => step.tokens));
console.log(`${steps.length} steps, ${faults} faults, ${tokens} tokens (at most ${MAX_TOKENS})`);
process.exit(faults === 0 && tokens <= MAX_TOKENS ? 0 : 1);
