// What an open session costs a page between steps: two browsers show the same page, and one of them is watched.
import { setTimeout as sleep } from 'node:timers/promises';
import { evaluate, navigate, withChromium, withTab } from '../rig/chromium.mjs';
import { median, rounded } from '../rig/numbers.mjs';
import { browserCpuSeconds, ownCpuSeconds } from '../speed/cpu-time.mjs';
import { PAGES, serveTimedPages } from '../speed/pages.mjs';
import { withTool } from '../tools/index.mjs';

const CALM_DOWN_MS = 12_000;
/** V8 compacts an idle heap once, at no set time. In a short window that would be all of the cost, or none. */
const IDLE_MS = 120_000;
const CHURN_MS = 5000;
const CHURN_ROUNDS = 7;

export async function measure({ pages = ['small', 'stdtypes'] }) {
  const server = await serveTimedPages();
  try {
    const fps = await sideBySide(`${server.origin}/churn`, frameRates);
    console.error(`frames a second: ${median(fps.watched)} watched, ${median(fps.alone)} alone`);
    const idle = {};
    for (const page of pages) {
      idle[page] = await sideBySide(server.origin + PAGES[page].path, idleCpu);
      console.error(`idle on ${page}, % of a core:`, idle[page]);
    }
    return { idle, fps };
  } finally {
    server.close();
  }
}

function sideBySide(url, compare) {
  return withChromium((alone) =>
    withTool('browserdelta', async (tool, watched) => {
      await withTab(alone, (tab) => navigate(tab, url));
      await tool.open(url);
      return compare({ alone, watched });
    }),
  );
}

/** In percent of one core. The session runs in this process, which does nothing else meanwhile. */
async function idleCpu({ alone, watched }) {
  await sleep(CALM_DOWN_MS);
  const browsers = () => Promise.all([alone, watched].map(browserCpuSeconds));
  const before = [...(await browsers()), ownCpuSeconds()];
  await sleep(IDLE_MS);
  const own = ownCpuSeconds();
  const after = [...(await browsers()), own];
  const percent = (at) => rounded((100 * (after[at] - before[at])) / (IDLE_MS / 1000), 2);
  return { browserAlone: percent(0), browserWatched: percent(1), session: percent(2) };
}

async function frameRates(browsers) {
  const fps = { alone: [], watched: [] };
  for (let round = 0; round < CHURN_ROUNDS; round++) {
    for (const [name, browser] of Object.entries(browsers)) {
      fps[name].push(rounded(await withTab(browser, (tab) => evaluate(tab, `churn(${CHURN_MS})`)), 2));
      // Lets the probe catch up, so that it takes nothing from the other browser's turn.
      await sleep(1000);
    }
  }
  return fps;
}
