// The disk that a recorded step takes: a click that rewrites one line, and a look that finds nothing new.
import fs from 'node:fs';
import path from 'node:path';
import { withChromium } from '../rig/chromium.mjs';
import { sum } from '../rig/numbers.mjs';
import { ALL_PAGES, serveTimedPages } from '../speed/pages.mjs';
import { buttonIn } from '../speed/time-steps.mjs';
import { RUN_ID } from '../tools/browserdelta.mjs';
import { TOOLS } from '../tools/index.mjs';

const STEPS = 8;

export async function measure({ pages = ['small', 'stdtypes'] }) {
  const server = await serveTimedPages();
  const results = {};
  try {
    for (const page of pages) {
      results[page] = await withChromium((browser) => storedOn(browser, server.origin + ALL_PAGES[page].path));
      console.error(`bytes a step on ${page}:`, results[page]);
    }
  } finally {
    server.close();
  }
  return results;
}

async function storedOn(browser, url) {
  const tool = await TOOLS.recording.start(browser);
  try {
    const ref = await buttonIn(tool, await tool.open(url));
    for (let step = 0; step < STEPS; step++) await tool.clickAndLook(ref);
    for (let step = 0; step < STEPS; step++) await tool.step({ type: 'observe' });
  } finally {
    await tool.close();
  }
  const [, ...steps] = newBytesOf(path.join(browser.folder, RUN_ID));
  const mean = (some, kind) => Math.round(sum(some.map((step) => step[kind])) / some.length);
  const means = (some) => ({ state: mean(some, 'state'), screenshot: mean(some, 'screenshot') });
  return { click: means(steps.slice(0, STEPS)), look: means(steps.slice(STEPS)) };
}

/** For each step. A hard link to an earlier file takes no room. */
function newBytesOf(run) {
  const seen = new Set();
  const sizeIfNew = (pointer) => {
    const { ino, size } = fs.statSync(path.join(run, pointer));
    return seen.has(ino) ? 0 : seen.add(ino) && size;
  };
  const rows = fs.readFileSync(path.join(run, 'steps.jsonl'), 'utf8').trim().split('\n');
  return rows
    .map((row) => JSON.parse(row))
    .map(({ before, after }) => ({
      state: sizeIfNew(before.state) + sizeIfNew(after.state),
      screenshot: sizeIfNew(before.screenshot) + sizeIfNew(after.screenshot),
    }));
}
