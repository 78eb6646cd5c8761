// Plays a case with one tool, and gives what the agent would get at each step.
import { setTimeout as sleep } from 'node:timers/promises';
import { VIEWPORT, withTab } from '../rig/chromium.mjs';
import { actInstead, isSelector } from './stand-in.mjs';

/** A model's turn passes between an action and a look. This covers every late change in the truth suite. */
const PEER_PAUSE_MS = 1000;

export async function* play(tool, browser, testCase) {
  await withTab(browser, parkPointer);
  await tool.open('about:blank');
  yield* tool.actions ? playPeer(tool, browser, testCase) : playOurs(tool, testCase);
}

/** Where the last case left the pointer must not open a menu in this one. */
async function parkPointer(tab) {
  await tab.Input.dispatchMouseEvent({ type: 'mouseMoved', x: VIEWPORT.width - 1, y: VIEWPORT.height - 1 });
}

async function* playOurs(tool, { url, steps }) {
  // The cases share a site, and one must not be told in terms of another.
  await tool.forget();
  await tool.open(url);
  for (const [action] of steps) yield tool.step(action);
}

async function* playPeer(tool, browser, { url, steps, startUpMs = 0 }) {
  await tool.open(url);
  await sleep(startUpMs);
  let lastView = (await tool.look()).text;
  await tool.screenshot();
  for (const [action] of steps) {
    const reply = await act(tool, browser, action, lastView);
    await sleep(PEER_PAUSE_MS);
    const { text, view = text } = await tool.look(lastView);
    yield { text, reply, view, lastView, changed: view !== lastView, images: await tool.screenshot() };
    lastView = view;
  }
}

async function act(tool, browser, action, view) {
  const { type, target } = action;
  const ref = target && !isSelector(target) && tool.refOf(view, target);
  if (tool.actions[type] && (ref || !target)) return (await tool.actions[type]({ ...action, ref })).text;
  const failure = await actInstead(browser, action);
  if (failure) console.error(`the stand-in could not ${type} ${target}: ${failure}`);
  return '';
}
