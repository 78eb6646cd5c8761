// Whether each step's change was visible, and at what price, in the truth suite and in real applications.
import sharp from 'sharp';
import { imageTokens } from '../../dist/model/image-prices.js';
import { Settings } from '../../dist/model/settings.js';
import { countTokens } from '../../dist/model/tokens.js';
import { appCases } from '../apps/cases.mjs';
import { serveApps } from '../apps/serve.mjs';
import { sum } from '../rig/numbers.mjs';
import { isVisible } from '../seen/judge.mjs';
import { play } from '../seen/play.mjs';
import { TOOLS, withTool } from '../tools/index.mjs';
import { serveTruthSuite } from '../truth/serve.mjs';

const JUDGED = ['browserdelta', 'agent-browser', 'playwright-mcp', 'chrome-devtools-mcp', 'playwright-core'];
const { model } = Settings.parse({});

export async function measure({ tools = JUDGED, cases: prefixes }) {
  const [truth, apps] = await Promise.all([serveTruthSuite(), serveApps()]);
  const isChosen = ({ id }) => prefixes?.some((prefix) => id.startsWith(prefix)) ?? true;
  const cases = [...truth.cases, ...appCases(apps.urls)].filter(isChosen);
  const names = JUDGED.filter((name) => tools.includes(name));
  try {
    // Nothing here is timed, and the peers mostly pause.
    const scores = await Promise.all(names.map(async (name) => [name, await scoreTool(name, cases, prefixes)]));
    return Object.fromEntries(scores);
  } finally {
    truth.close();
    apps.close();
  }
}

async function scoreTool(name, cases, show) {
  const scores = {};
  const score = async (testCase, tool, browser) => {
    scores[testCase.id] = await scoreCase(name, play(tool, browser, testCase), testCase, show);
  };
  await withTool(name, async (tool, browser) => {
    for (const testCase of cases.filter(({ ownBrowser }) => !ownBrowser))
      await score(testCase, tool, browser).catch((error) => console.error(name, testCase.id, error.message));
  });
  // These leave a dialog or a tab behind, or broke off in the shared browser.
  for (const testCase of cases.filter(({ id }) => !scores[id]))
    await withTool(name, (tool, browser) => score(testCase, tool, browser));
  return scores;
}

async function scoreCase(name, outputs, { id, steps }, show) {
  const scores = [];
  for await (const output of outputs) {
    if (show) console.error(excerpt(name, output));
    const [, expected] = steps[scores.length];
    scores.push(await scoreStep(output, expected, TOOLS[name]));
  }
  console.error(name, id, scores.map(progressWords).join(', '));
  return scores;
}

/** A peer's screenshots are the agent's choice, so it is also judged without them. */
async function scoreStep(output, expected, { isPeer }) {
  const sizes = await Promise.all(output.images.map((image) => sharp(image).metadata()));
  return {
    text: countTokens(output.text),
    images: sum(sizes.map((size) => imageTokens(size, model))),
    visible: await isVisible(output, expected),
    ...(isPeer && { visibleInText: await isVisible({ ...output, images: [] }, expected) }),
  };
}

const excerpt = (name, { reply = '', text }) =>
  `${reply}\n${text}`.trim().slice(0, 1500).replace(/^/gm, `  ${name} | `);

function progressWords({ text, images, visible, visibleInText = visible }) {
  const verdict = visible ? 'only in its screenshot' : 'MISSED';
  return `${visibleInText ? 'seen' : verdict} (${text}+${images})`;
}
