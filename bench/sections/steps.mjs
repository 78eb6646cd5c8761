// The time from an action by ref to its observation, and from a navigation to the first view.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, p95, sum, timed } from '../rig/numbers.mjs';
import { BUTTON, PAGES, serveTimedPages, ticket } from '../speed/pages.mjs';
import { TOOLS, withTool } from '../tools/index.mjs';

const MAX_STEPS = 40;
const MIN_STEPS = 5;
/** A slow tool stops early on a page, once it has made the fewest steps. */
const PAGE_BUDGET_MS = 6000;
/** No agent answers sooner. */
const BETWEEN_STEPS_MS = 50;
const FIRST_VIEWS = { stdtypes: 3 };

export async function measure({ tools = Object.keys(TOOLS), pages = Object.keys(PAGES) }) {
  const server = await serveTimedPages();
  const results = {};
  try {
    for (const name of tools) {
      results[name] = {};
      await withTool(name, async (tool) => {
        for (const page of pages) {
          results[name][page] = await timePage(tool, server.origin, page);
          console.error(progressLine(name, page, results[name][page]));
        }
      });
    }
  } finally {
    server.close();
  }
  return results;
}

async function timePage(tool, origin, page) {
  const opens = [];
  while (opens.length < (FIRST_VIEWS[page] ?? 1)) {
    await tool.open(`${origin}/blank`);
    opens.push(await timed(() => tool.open(origin + PAGES[page].path)));
  }
  const ref = await tool.refOf(opens.at(-1).value.text, BUTTON);
  if (!ref) throw new Error(`the first view of ${page} has no "${BUTTON}"`);
  return { firstViewMs: opens.map(({ ms }) => ms), stepMs: await timeSteps(tool, ref) };
}

async function timeSteps(tool, ref) {
  const times = [];
  while (times.length < MIN_STEPS || (times.length < MAX_STEPS && sum(times) < PAGE_BUDGET_MS)) {
    await sleep(BETWEEN_STEPS_MS);
    const { value, ms } = await timed(() => tool.clickAndLook(ref));
    times.push(ms);
    // A fast wrong answer must not count. Only the floor has no text.
    const news = ticket(times.length);
    if (value.text?.includes(news) === false) throw new Error(`no "${news}" in: ${value.text.slice(0, 500)}`);
  }
  return times;
}

function progressLine(name, page, { firstViewMs, stepMs }) {
  const step = `step ${Math.round(median(stepMs))} ms, p95 ${Math.round(p95(stepMs))}, of ${stepMs.length}`;
  return `${name} on ${page}: ${step}; first view ${Math.round(median(firstViewMs))} ms`;
}
