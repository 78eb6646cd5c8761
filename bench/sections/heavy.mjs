// Steps in heavy applications, alone and in batches, beside bare Playwright's action and snapshot, and the floor.
import { setTimeout as sleep } from 'node:timers/promises';
import { attach } from '../../dist/src/index.js';
import { launch } from '../field/browser.mjs';
import { VIEWPORT } from '../rig/chromium.mjs';
import { rounded, sum, timed } from '../rig/numbers.mjs';
import { withScratch } from '../rig/scratch.mjs';
import { serve } from '../rig/serve.mjs';
import { bareClient } from '../speed/bare-client.mjs';
import { HEAVY_APPS } from '../speed/heavy-apps.mjs';

/** The first counts too, though in it nothing has been learnt of the application yet. */
const ROUNDS = 3;
/** Not timed. Playwright waits for nothing that its action starts, so its next would come too early. */
const BETWEEN_STEPS_MS = 200;
const START_UP_MS = 1500;

const mean = (values) => rounded(sum(values) / values.length);

export async function measure({ apps = Object.keys(HEAVY_APPS) }) {
  const results = {};
  for (const name of apps) {
    const heavy = HEAVY_APPS[name];
    // A server each, since one may limit the rate of requests.
    results[name] = {
      peerMs: await withApp(heavy.app, (page, origin) => timePlaywright(page, origin, heavy, withSnapshot)),
      floorMs: await withApp(heavy.app, (page, origin) => timePlaywright(page, origin, heavy, bareClient)),
      ...(await withApp(heavy.app, (page, origin) => timeSession(page, origin, heavy))),
    };
    console.error(name, results[name]);
  }
  return results;
}

async function withApp(app, work) {
  await app.install();
  // It has to be told its port, so borrow a free one.
  const { origin, close } = await serve(() => {});
  close();
  return withScratch(async (folder) => {
    const { stop } = await app.start({ port: Number(new URL(origin).port), folder });
    let browser;
    try {
      browser = await launch();
      return await work(await browser.newPage({ viewport: VIEWPORT }), origin);
    } finally {
      await browser?.close();
      await stop();
    }
  });
}

async function timeEach(inputs, work) {
  const times = [];
  for (const input of inputs) {
    await sleep(BETWEEN_STEPS_MS);
    times.push((await timed(() => work(input))).ms);
  }
  return mean(times);
}

const withSnapshot = (page) => (act) => act().then(() => page.ariaSnapshot({ mode: 'ai' }));

const roundsOf = ({ round }, first = 0) => Array.from({ length: ROUNDS }, (_, n) => round(first + n));

async function timePlaywright(page, origin, heavy, clientOf) {
  await heavy.enter(page, origin);
  await sleep(START_UP_MS);
  const step = clientOf(page);
  return timeEach(roundsOf(heavy).flat(), ({ type, target, text, key }) =>
    step(() =>
      type === 'click' ? page.click(target) : type === 'type' ? page.fill(target, text) : page.keyboard.press(key),
    ),
  );
}

async function timeSession(page, origin, heavy) {
  const session = await attach(page);
  const act = async (action) => {
    const { action_result, batch, llm_observation } = await session.act(action);
    if (action_result === 'failed' || batch?.stopped) throw new Error(`${heavy.label}: ${llm_observation}`);
  };
  const timeActions = async (calls) => {
    const count = calls.flat().length;
    const { spent, stop } = timeSpent(session);
    const ms = ((await timeEach(calls, act)) * calls.length) / count;
    stop();
    return { ms: rounded(ms), actingMs: rounded(spent.acting / count), waitingMs: rounded(spent.waiting / count) };
  };
  try {
    await heavy.enter(page, origin);
    await sleep(START_UP_MS);
    await session.observe();
    return { step: await timeActions(roundsOf(heavy).flat()), inBatch: await timeActions(roundsOf(heavy, ROUNDS)) };
  } finally {
    await session.close();
  }
}

/** Adds up the time in the actions themselves, and after them with work of the page's still open. */
function timeSpent(session) {
  const spent = { acting: 0, waiting: 0 };
  let [isActing, isBusy, since] = [false, false, 0];
  const subscription = session.events$.subscribe(({ type, time, work }) => {
    if (isActing || isBusy) spent[isActing ? 'acting' : 'waiting'] += time - since;
    since = time;
    if (type === 'action_started' || type === 'action_ended') isActing = type === 'action_started';
    else if (type === 'work' || type === 'checkpoint') isBusy = work?.length > 0;
  });
  return { spent, stop: () => subscription.unsubscribe() };
}
