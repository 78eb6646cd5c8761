// The time and the bytes of a step on a browser that is far away.
import { onEachPage } from '../speed/each-page.mjs';
import { stepSummary, timeSteps } from '../speed/time-steps.mjs';
import { withRemoteTool } from '../tools/index.mjs';

const PAGE_BUDGET_MS = 4000;

export function measure({
  tools = ['browserdelta', 'playwright-core'],
  pages = ['small', 'rows-500', 'os', 'photo', 'spinner'],
}) {
  const steps = async (tool, ref, { bytes }) => {
    const before = bytes();
    const stepMs = await timeSteps(tool, ref, PAGE_BUDGET_MS);
    return { stepMs, stepBytes: Math.round((bytes() - before) / stepMs.length) };
  };
  return onEachPage(
    { tools, pages, attach: withRemoteTool },
    steps,
    (it) => `${stepSummary(it)}, ${it.stepBytes} bytes`,
  );
}
