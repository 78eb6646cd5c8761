// Whole tasks in Gitea: what BrowserDelta costs in tokens and time, beside bare Playwright's action and snapshot, and the floor.
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from '../../dist/model/tokens.js';
import { playJourney, withJourneys } from '../field/journeys.mjs';
import { sum, timed } from '../rig/numbers.mjs';
import { bareClient } from '../speed/bare-client.mjs';

const ROUNDS = 3;
/** Playwright does not wait for a post that a script makes, so its next step would come too early. It is not timed. */
const PEER_PAUSE_MS = 700;

export async function measure() {
  const results = { browserdelta: [], floor: [], 'playwright-core': [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, play] of [
      ['browserdelta', playJourney],
      ['floor', (page, actions) => playWithPlaywright(page, actions, bareClient(page))],
      ['playwright-core', (page, actions) => playWithPlaywright(page, actions, withSnapshot(page))],
    ]) {
      const steps = (await withJourneys(play)).flatMap((journey) => journey.steps);
      const total = (figure) => sum(steps.map((step) => step[figure]));
      const faults = steps.flatMap((step) => step.faults).length;
      results[name].push({
        steps: steps.length,
        tokens: total('tokens'),
        meanMs: Math.round(total('ms') / steps.length),
        faults,
      });
      console.error(name, results[name].at(-1));
    }
  }
  return results;
}

const withSnapshot = (page) => async (act) => {
  await act();
  await page.waitForLoadState();
  return page.ariaSnapshot({ mode: 'ai' });
};

async function playWithPlaywright(page, actions, step) {
  const steps = [];
  for (const [{ type, target, text, key, url }] of actions) {
    const calls = {
      goto: () => page.goto(url),
      back: () => page.goBack(),
      reload: () => page.reload(),
      click: () => page.click(target),
      type: () => page.fill(target, text),
      press: () => page.press(target, key),
    };
    const { value = '', ms } = await timed(() => step(calls[type]));
    steps.push({ ms, tokens: countTokens(value), faults: [] });
    await sleep(PEER_PAUSE_MS);
  }
  return steps;
}
