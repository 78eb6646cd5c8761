import { withTool } from '../tools/index.mjs';
import { ALL_PAGES, serveTimedPages } from './pages.mjs';
import { buttonIn } from './time-steps.mjs';

/** Opens each page with each tool, and gives what `measure(tool, ref, browser)` finds there, by tool and page. */
export async function onEachPage({ tools, pages, attach = withTool }, measure, summary) {
  const server = await serveTimedPages();
  const results = {};
  try {
    for (const name of tools) {
      results[name] = {};
      await attach(name, async (tool, browser) => {
        for (const page of pages) {
          await tool.open(`${server.origin}/blank`);
          await tool.forget?.();
          const ref = await buttonIn(tool, await tool.open(server.origin + ALL_PAGES[page].path));
          results[name][page] = await measure(tool, ref, browser);
          console.error(`${name} on ${page}: ${summary(results[name][page])}`);
        }
      });
    }
  } finally {
    server.close();
  }
  return results;
}
