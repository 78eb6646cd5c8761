import sharp from 'sharp';
import { scratch, writeFile } from './scratch.js';

const control = (role, name, [x, y, width, height]) => ({
  role,
  name,
  ...{ value: null, disabled: false, checked: null, selected: null, expanded: null },
  bbox: { x, y, width, height },
  attributes: { id: null, name: null, href: null },
});

const CONTROLS = [
  control('button', 'Fire kiln', [20, 100, 70, 22]),
  control('button', 'Draw curve', [100, 100, 90, 22]),
  control('canvas', 'Temperature', [20, 140, 200, 100]),
];
const COLD = { text: ['Pottery', 'Kiln is cold', 'Fire kiln  Draw curve'], controls: CONTROLS, errors: [], bar: 20 };
const JAMMED = {
  text: ['Pottery', 'Door is jammed', 'Call service', 'Fire kiln  Draw curve'],
  controls: [control('link', 'Call service', [20, 70, 80, 18]), ...CONTROLS],
  errors: ['door sensor timed out'],
  bar: 20,
};
const PLOTTED = { ...JAMMED, bar: 160 };

async function writeSnapshot(folder, stem, { text, controls, errors, bar }) {
  const files = { screenshot: `steps/${stem}.png`, state: `steps/${stem}.json` };
  const picture = `<svg width="640" height="360"><rect width="640" height="360" fill="white"/>
    <rect x="30" y="160" width="${bar}" height="60" fill="teal"/></svg>`;
  writeFile(folder, files.screenshot, await sharp(Buffer.from(picture)).png().toBuffer());
  writeFile(folder, files.state, {
    url: 'https://pottery.test/',
    title: 'Pottery',
    text,
    interactive: controls.map((element, index) => ({ ref: `e${index + 1}`, ...element })),
    focused_ref: null,
    console_errors: errors,
    network_errors: [],
    screenshot: files.screenshot,
    metadata: {},
  });
  return files;
}

/** A run as the Python BrowserDelta writes one. Step 1 changes the text and shifts every ref; step 2 redraws a canvas. */
export async function pythonRun() {
  const folder = scratch();
  const rows: string[] = [];
  for (const [step, target, before, after] of [
    [1, 'Fire kiln', COLD, JAMMED],
    [2, 'Draw curve', JAMMED, PLOTTED],
  ] as any) {
    const row = {
      step,
      action: { type: 'click', target, text: null, key: null, amount: null, url: null, metadata: {} },
      result: { ok: true, message: 'clicked', error: null },
      before: await writeSnapshot(folder, `step_00${step}_before`, before),
      after: await writeSnapshot(folder, `step_00${step}_after`, after),
    };
    rows.push(`${JSON.stringify(row)}\n`);
  }
  writeFile(folder, 'steps.jsonl', rows.join(''));
  const start_url = 'https://pottery.test/';
  writeFile(folder, 'run.json', {
    run_id: 'pottery',
    start_url,
    mode: 'local',
    steps_path: 'steps.jsonl',
    metadata: {},
  });
  return folder;
}
