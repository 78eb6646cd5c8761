// The bytes that cross the link to a browser that is far away, from the end of a step while nobody acts.
import { setTimeout as sleep } from 'node:timers/promises';
import { onEachPage } from '../speed/each-page.mjs';
import { withRemoteTool } from '../tools/index.mjs';

const IDLE_SECONDS = 8;

export function measure({ tools = ['browserdelta', 'playwright-core'], pages = ['small', 'photo', 'spinner'] }) {
  const idle = async (tool, ref, { bytes }) => {
    await tool.clickAndLook(ref);
    const before = bytes();
    await sleep(1000 * IDLE_SECONDS);
    return { bytesASecond: Math.round((bytes() - before) / IDLE_SECONDS) };
  };
  return onEachPage({ tools, pages, attach: withRemoteTool }, idle, (it) => `${it.bytesASecond} bytes a second`);
}
