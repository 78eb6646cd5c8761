// Plays whole tasks in Gitea, each in a new session. At every step the transcript so far must hold each word on screen,
// and the ref of the control that is used next.
import { once } from 'node:events';
import { attach } from '../../dist/src/index.js';
import { VIEWPORT } from '../rig/chromium.mjs';
import { timed } from '../rig/numbers.mjs';
import { withScratch } from '../rig/scratch.mjs';
import { serve } from '../rig/serve.mjs';
import { launch } from './browser.mjs';
import { startGitea } from './gitea.mjs';
import { giteaTasks } from './gitea-tasks.mjs';
import { wordsOnScreen } from './words.mjs';

/** Has `play` do each task in a tab of its own, on a fresh server. Resolves to each task's id and steps. */
export async function withJourneys(play) {
  // Gitea has to be told its port, so borrow a free one.
  const { origin, close } = await serve(() => {});
  close();
  return withScratch(async (folder) => {
    const gitea = await startGitea(origin, folder, ['kim']).catch(({ message }) => {
      throw new Error(`Gitea did not start (GITEA_BIN names the program): ${message}`);
    });
    const browser = await launch();
    try {
      const context = await browser.newContext({ viewport: VIEWPORT });
      const journeys = [];
      for (const [id, actions] of Object.entries(giteaTasks(origin))) {
        const page = await context.newPage();
        journeys.push({ id, steps: await play(page, actions) });
        await page.close();
      }
      return journeys;
    } finally {
      await browser.close();
      gitea.kill();
      await once(gitea, 'exit');
    }
  });
}

export async function playJourney(page, actions) {
  const session = await attach(page);
  let target;
  session.transitions$.subscribe(({ result }) => {
    target = result.target;
  });
  let transcript = '';
  const steps = [];
  for (const [action, ...facts] of actions) {
    const { value, ms } = await timed(() => session.act(action));
    const { llm_observation: text, action_result, tokens_estimate: tokens } = value;
    const faults = facts.filter((fact) => !fact.test(text)).map((fact) => `lacks ${fact}`);
    if (action_result === 'failed') faults.push(text.split('\n')[0]);
    else if (action.target && !new RegExp(`\\b${target?.ref}\\b`).test(transcript))
      faults.push(`used ${action.target}, whose ref was never shown`);
    transcript += `\n${text.toLowerCase()}`;
    // Words that hold a digit are times as often as not, and move on by themselves.
    const untold = (await page.evaluate(wordsOnScreen)).filter(
      (word) => !/\d/.test(word) && !transcript.includes(word),
    );
    if (untold.length > 0) faults.push(`never told: ${untold.slice(0, 8).join(' ')}`);
    transcript += untold.join(' ');
    steps.push({ action, text, tokens, ms, faults });
  }
  await session.close();
  return steps;
}
