// A key in an editor and a click that opens a menu, beside the floor for the same input on the same page.
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { openSession } from '../../dist/src/index.js';
import { serveApps } from '../apps/serve.mjs';
import { evaluate, navigate, withChromium, withTab } from '../rig/chromium.mjs';
import { median, timed } from '../rig/numbers.mjs';
import { WIDGETS } from '../speed/widgets.mjs';

const ROUNDS = 20;
/** Long enough for a menu to close, and shorter than any model takes. */
const BETWEEN_STEPS_MS = 300;
const START_UP_MS = 2000;
const KEYS = [
  { key: '1', text: '1', windowsVirtualKeyCode: 49 },
  { key: '2', text: '2', windowsVirtualKeyCode: 50 },
  { key: 'Backspace', windowsVirtualKeyCode: 8 },
  { key: 'ArrowDown', windowsVirtualKeyCode: 40 },
];

export async function measure() {
  const { urls, close } = await serveApps();
  const results = {};
  try {
    for (const [name, widget] of Object.entries(WIDGETS)) {
      const floorMs = await withChromium((browser) => withTab(browser, (tab) => timeFloor(tab, urls[name], widget)));
      const ours = await withChromium(({ port }) => timeSession(port, urls[name], widget));
      results[name] = { floorMs, ...ours };
      console.error(name, ...Object.entries(results[name]).map(([kind, times]) => `${kind} ${median(times)}`));
    }
  } finally {
    close();
  }
  return results;
}

async function timeRounds({ shows }, { click, press }) {
  const steps = [];
  if (!shows) await click();
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(BETWEEN_STEPS_MS);
    steps.push(await timed(() => (shows ? click() : press(KEYS[round % KEYS.length]))));
    await sleep(BETWEEN_STEPS_MS);
    if (shows) await click();
  }
  return steps;
}

async function timeSession(port, url, widget) {
  const session = await openSession({ cdp: port, url });
  let animationMs = 0;
  session.transitions$.subscribe(({ between: { reasons } }) => {
    animationMs = Math.max(0, ...reasons.filter(({ rule }) => rule.startsWith('animation')).map(({ ms }) => ms));
  });
  const step = async (action) => ({ text: (await session.act(action)).llm_observation, animationMs });
  try {
    await sleep(START_UP_MS);
    await session.observe();
    const steps = await timeRounds(widget, {
      click: () => step({ type: 'click', target: `css=${widget.selector}:first-of-type` }),
      press: ({ key }) => step({ type: 'press', key }),
    });
    const wrong = steps.find(({ value }) => !(widget.shows ?? /^~ .*textbox/).test(value.text));
    if (wrong) throw new Error(`${widget.label}: ${wrong.value.text}`);
    return { stepMs: steps.map(({ ms }) => ms), animationMs: steps.map(({ value }) => value.animationMs) };
  } finally {
    await session.close();
  }
}

async function timeFloor(tab, url, widget) {
  await navigate(tab, url);
  await sleep(START_UP_MS);
  const box = await evaluate(tab, `document.querySelector('${widget.selector}').getBoundingClientRect().toJSON()`);
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  async function look() {
    const { data } = await tab.Page.captureScreenshot({ optimizeForSpeed: true });
    await sharp(Buffer.from(data, 'base64')).raw().toBuffer();
  }
  const steps = await timeRounds(widget, {
    async click() {
      for (const type of ['mousePressed', 'mouseReleased'])
        await tab.Input.dispatchMouseEvent({ type, ...point, button: 'left', clickCount: 1 });
      await look();
    },
    async press(key) {
      for (const type of ['keyDown', 'keyUp']) await tab.Input.dispatchKeyEvent({ type, ...key });
      await look();
    },
  });
  return steps.map(({ ms }) => ms);
}
