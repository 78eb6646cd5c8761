// Plays whole tasks in Gitea, each in a new session, and adds up what the agent had to read. At every step the transcript
// so far must hold each word on screen, and the ref of the control that is used next.
import { once } from 'node:events';
import { program } from 'commander';
import { attach } from '../dist/src/index.js';
import { launch } from './field/browser.mjs';
import { startGitea } from './field/gitea.mjs';
import { giteaTasks } from './field/gitea-tasks.mjs';
import { wordsOnScreen } from './field/words.mjs';
import { VIEWPORT } from './rig/chromium.mjs';
import { withScratch } from './rig/scratch.mjs';
import { serve } from './rig/serve.mjs';

const MAX_TOKENS = 10_000;

const options = program.name('node bench/journeys.mjs').option('--show', 'print every observation').parse().opts();
const total = { steps: 0, tokens: 0, faults: 0 };

// Gitea has to be told its port, so borrow a free one.
const { origin, close } = await serve(() => {});
close();
await withScratch(async (folder) => {
  const gitea = await startGitea(origin, folder, ['kim']).catch(({ message }) =>
    program.error(`Gitea did not start (GITEA_BIN names the program): ${message}`),
  );
  try {
    const browser = await launch();
    const context = await browser.newContext({ viewport: VIEWPORT });
    for (const [id, steps] of Object.entries(giteaTasks(origin))) await play(id, steps, await context.newPage());
    await browser.close();
  } finally {
    gitea.kill();
    await once(gitea, 'exit');
  }
});
console.log(`${total.steps} steps, ${total.faults} faults, ${total.tokens} tokens (at most ${MAX_TOKENS})`);
process.exit(total.faults === 0 && total.tokens <= MAX_TOKENS ? 0 : 1);

async function play(id, steps, page) {
  const session = await attach(page);
  let target;
  session.transitions$.subscribe(({ result }) => {
    target = result.target;
  });
  let transcript = '';
  const [costs, faults] = [[], []];
  for (const [index, [action, ...facts]] of steps.entries()) {
    const { llm_observation: text, action_result, tokens_estimate } = await session.act(action);
    const fault = (why) => faults.push(`step ${index + 1} ${why}`);
    if (action_result === 'failed') fault(text.split('\n')[0]);
    else if (action.target && !new RegExp(`\\b${target?.ref}\\b`).test(transcript))
      fault(`used ${action.target}, whose ref was never shown`);
    transcript += `\n${text.toLowerCase()}`;
    for (const fact of facts) if (!fact.test(text)) fault(`lacks ${fact}`);
    // Words that hold a digit are times as often as not, and move on by themselves.
    const untold = (await page.evaluate(wordsOnScreen)).filter(
      (word) => !/\d/.test(word) && !transcript.includes(word),
    );
    if (untold.length > 0) fault(`never told: ${untold.slice(0, 8).join(' ')}`);
    transcript += untold.join(' ');
    costs.push(tokens_estimate);
    if (options.show)
      console.log(`  ${action.type} ${action.target ?? action.url ?? ''}\n${text.replace(/^/gm, '    | ')}`);
  }
  await session.close();
  await page.close();
  console.log(faults.length > 0 ? 'WRONG' : 'ok   ', id, `[${costs}]`, faults.join('; '));
  total.steps += steps.length;
  total.tokens += costs.reduce((sum, cost) => sum + cost, 0);
  total.faults += faults.length;
}
