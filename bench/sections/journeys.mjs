// Whole tasks in Gitea: what BrowserDelta costs in tokens and time, beside bare Playwright's action and snapshot.
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from '../../dist/model/tokens.js';
import { playJourney, withJourneys } from '../field/journeys.mjs';
import { sum, timed } from '../rig/numbers.mjs';

const ROUNDS = 3;
/** Playwright does not wait for a post that a script makes, so its next step would come too early. It is not timed. */
const PEER_PAUSE_MS = 700;

export async function measure() {
  const results = { browserdelta: [], 'playwright-core': [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, play] of [
      ['browserdelta', playJourney],
      ['playwright-core', playAsPeer],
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

async function playAsPeer(page, actions) {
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
    const { value, ms } = await timed(async () => {
      await calls[type]();
      await page.waitForLoadState();
      return page.ariaSnapshot({ mode: 'ai' });
    });
    steps.push({ ms, tokens: countTokens(value), faults: [] });
    await sleep(PEER_PAUSE_MS);
  }
  return steps;
}
