// The time of a step on a page with many iframes, none of which it changes.
import { onEachPage } from '../speed/each-page.mjs';
import { stepSummary, timeSteps } from '../speed/time-steps.mjs';

const PAGE_BUDGET_MS = 3000;

export function measure({ tools = ['browserdelta', 'floor', 'playwright-core'], pages = ['frames-50', 'frames-500'] }) {
  const steps = async (tool, ref) => ({ stepMs: await timeSteps(tool, ref, PAGE_BUDGET_MS) });
  return onEachPage({ tools, pages }, steps, stepSummary);
}
