// The time from an action by ref to its observation, and from a navigation to the first view.
import { median, p95, timed } from '../rig/numbers.mjs';
import { PAGES, serveTimedPages } from '../speed/pages.mjs';
import { buttonIn, timeSteps } from '../speed/time-steps.mjs';
import { TOOLS, withTool } from '../tools/index.mjs';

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
    // A first view, and not a page that the tool remembers.
    await tool.forget?.();
    opens.push(await timed(() => tool.open(origin + PAGES[page].path)));
  }
  const ref = await buttonIn(tool, opens.at(-1).value);
  return { firstViewMs: opens.map(({ ms }) => ms), stepMs: await timeSteps(tool, ref) };
}

function progressLine(name, page, { firstViewMs, stepMs }) {
  const step = `step ${Math.round(median(stepMs))} ms, p95 ${Math.round(p95(stepMs))}, of ${stepMs.length}`;
  return `${name} on ${page}: ${step}; first view ${Math.round(median(firstViewMs))} ms`;
}
