import { setTimeout as sleep } from 'node:timers/promises';
import { median, sum, timed } from '../rig/numbers.mjs';
import { BUTTON, ticket } from './pages.mjs';

const MAX_STEPS = 40;
const MIN_STEPS = 5;
/** No agent answers sooner. */
const BETWEEN_STEPS_MS = 50;

/** The ref of the timed button in a page's first view. */
export async function buttonIn(tool, view) {
  const ref = await tool.refOf(view.text, BUTTON);
  if (!ref) throw new Error(`the first view has no "${BUTTON}"`);
  return ref;
}

/** The time of each click. A slow tool stops at `budgetMs`, once it has made the fewest steps. */
export async function timeSteps(tool, ref, budgetMs = 6000) {
  const times = [];
  while (times.length < MIN_STEPS || (times.length < MAX_STEPS && sum(times) < budgetMs)) {
    await sleep(BETWEEN_STEPS_MS);
    const { value, ms } = await timed(() => tool.clickAndLook(ref));
    times.push(ms);
    // A fast wrong answer must not count. Only the floor has no text.
    const news = ticket(times.length);
    if (value.text?.includes(news) === false) throw new Error(`no "${news}" in: ${value.text.slice(0, 500)}`);
  }
  return times;
}

export const stepSummary = ({ stepMs }) => `step ${Math.round(median(stepMs))} ms, of ${stepMs.length}`;
