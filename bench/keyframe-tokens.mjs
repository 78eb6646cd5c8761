// Sets our keyframes beside Playwright's AI-mode aria snapshots on real applications. Run `npm run build` first.
import { chromium } from 'playwright';
import { countTokens } from '../dist/model/tokens.js';
import { findChromium } from '../dist/src/browser/find-chromium.js';
import { openSession } from '../dist/src/index.js';
import { serveApps } from './apps/serve.mjs';

/** Both tools get this long after the load, since some of the applications fetch their data later. */
const START_UP_MS = 2000;
const CONTROL_LINE =
  /^\s*- '?(?:button|link|textbox|searchbox|checkbox|radio|combobox|switch|slider|spinbutton|tab|menuitem) "((?:[^"\\]|\\.)*)".*\[ref=/gm;
const LOOKS = {
  whole: { delta: false, maxTokens: 0 },
  budgeted: { delta: false },
  outline: { detail: 'outline', maxTokens: 0 },
  find: { find: 'str.removeprefix' },
};

const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

async function ourViews(url) {
  const session = await openSession({ url });
  try {
    await session.act({ type: 'wait', amount: START_UP_MS });
    const views = {};
    for (const [name, options] of Object.entries(LOOKS)) views[name] = (await session.observe(options)).llm_observation;
    return views;
  } finally {
    await session.close();
  }
}

async function playwrightView(url) {
  const browser = await chromium.launch({ executablePath: await findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.goto(url);
    await page.waitForTimeout(START_UP_MS);
    // biome-ignore lint/performance/useDomNodeTextContent: only rendered text counts
    const renderedText = () => document.body?.innerText ?? '';
    const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(renderedText)));
    return { snapshot: await page.ariaSnapshot({ mode: 'ai' }), text: texts.join('\n') };
  } finally {
    await browser.close();
  }
}

/** What the browser and Playwright have that our view lacks: words of `innerText`, and names of controls. */
function lacking(view, { snapshot, text }) {
  const ours = wordsIn(view.replaceAll(/\\[nt]/g, ' ')).join('');
  const isAbsent = (phrase) => !ours.includes(wordsIn(phrase).join(''));
  const words = [...new Set(wordsIn(text))];
  const controls = [...snapshot.matchAll(CONTROL_LINE)].map(([, name]) => name);
  return { words, controls, absentWords: words.filter(isAbsent), absentControls: controls.filter(isAbsent) };
}

function totalLine(label, rows) {
  const sum = (field) => rows.reduce((total, row) => total + row[field], 0);
  return `${label}: ${sum('ours')} of ${sum('playwright')} tokens, ${Math.round((100 * sum('ours')) / sum('playwright'))}%`;
}

const server = await serveApps();
const rows = [];
const notes = [];
try {
  for (const [app, url] of Object.entries(server.urls)) {
    const views = await ourViews(url);
    const theirs = await playwrightView(url);
    const { words, controls, absentWords, absentControls } = lacking(views.whole, theirs);
    rows.push({
      app,
      ours: countTokens(views.whole),
      playwright: countTokens(theirs.snapshot),
      budgeted: countTokens(views.budgeted),
      words: `${words.length - absentWords.length}/${words.length}`,
      controls: `${controls.length - absentControls.length}/${controls.length}`,
    });
    const absent = [...new Set([...absentControls, ...absentWords])];
    if (absent.length > 0) notes.push(`${app} lacks: ${absent.slice(0, 30).join(', ')}`);
    if (app === 'python-docs')
      notes.push(`${app}: outline ${countTokens(views.outline)}, find ${countTokens(views.find)} tokens`);
    if (process.argv.includes('--show')) console.log(`${views.budgeted}\n\n${views.find}\n`);
  }
} finally {
  server.close();
}
console.table(rows);
console.log(notes.join('\n'));
console.log(totalLine('all', rows));
console.log(
  totalLine(
    'without python-docs',
    rows.filter(({ app }) => app !== 'python-docs'),
  ),
);
