// The time of a step on a second large page of real documentation.
import { onEachPage } from '../speed/each-page.mjs';
import { stepSummary, timeSteps } from '../speed/time-steps.mjs';
import { TOOLS } from '../tools/index.mjs';

const PAGE_BUDGET_MS = 4000;

export function measure({ tools = Object.keys(TOOLS).filter((name) => name !== 'recording'), pages = ['os'] }) {
  const steps = async (tool, ref) => ({ stepMs: await timeSteps(tool, ref, PAGE_BUDGET_MS) });
  return onEachPage({ tools, pages }, steps, stepSummary);
}
