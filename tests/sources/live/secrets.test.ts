import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { decode } from '../../../imaging/decode.js';
import { Secrets } from '../../../sources/live/secrets.js';
import { openSession } from '../../../src/index.js';
import { sharedBrowser, startSite } from '../../support/live.js';
import { scratch } from '../../support/scratch.js';

const live = sharedBrowser({ secrets: ['sk-live-4471', '9x7'] });

async function colours({ image, state }, tag: string) {
  const { box } = state.layout.find((entry) => entry.tag === tag);
  const { data, width } = await decode(image);
  const found = new Set();
  for (let y = Math.ceil(box.y); y < box.y + box.height - 1; y++)
    for (let x = Math.ceil(box.x); x < box.x + box.width - 1; x++) found.add(data.readUInt32LE((y * width + x) * 4));
  return found.size;
}

it('leaves a typed password in no file, observation or event, wherever the page puts it', async () => {
  const site = await startSite();
  onTestFinished(site.close);
  const password = 'Zebra quartz&9';
  const url =
    site.add(`<form action="${site.add('<script>document.write(new URLSearchParams(location.search).get("pw"))</script>')}">
    <input name="pw" type="password" aria-label="Password" oninput="console.error('typed ' + value); document.title = value; fetch('/status?code=500&p=' + encodeURIComponent(value))"></form>`);
  const runsDir = scratch();
  const session = await openSession({
    url,
    runId: 'run',
    runsDir,
    ocr: false,
    metadata: { goal: `Sign in with ${password}` },
  });
  const seen: unknown[] = [];
  session.events$.subscribe((event) => seen.push(event));
  seen.push(
    await session.act({ type: 'type', target: 'Password', text: password }),
    await session.act({ type: 'press', key: 'Enter' }),
  );
  await session.close();
  const files = fs.readdirSync(runsDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything =
    JSON.stringify(seen) + files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), 'latin1'));
  expect(everything).toContain('[secret]');
  expect(everything).not.toMatch(/Zebra( |%20|\+)q/);
});

it("paints over a card number and a caller's secret, and still reports a changed one", async () => {
  const keyframe = await live.visit(
    '<input autocomplete="cc-number" aria-label="Card"><p><b>Key: sk-live-4471</b></p>',
  );
  expect(keyframe).toContain('Key: [secret]');
  expect(await colours(live.last.after, 'b')).toBe(1);
  await live.ok({ type: 'type', target: 'Card', text: '4111111111111111' });
  expect(await colours(live.last.after, 'input')).toBe(1);
  const { changed, llm_observation } = await live.act({ type: 'type', target: 'Card', text: '5500005555555559' });
  expect(changed.map(({ type }) => type)).toContain('element_value_changed');
  expect(llm_observation).not.toMatch(/4111|5500/);
});

it('masks a short code only in its field and its action', async () => {
  await live.visit(
    `<input autocomplete="one-time-code" aria-label="Code" oninput="$('out').textContent = 'Order 4821'"><p id="out"></p>`,
  );
  const text = await live.ok({ type: 'type', target: 'Code', text: '4821' });
  expect(text).toMatch(/"Code".*\[secret/);
  expect(text).toContain('Order 4821');
  expect(live.last.action).toMatchObject({ text: expect.stringContaining('[secret'), secret: true });
});

it("masks a caller's short secret where it is typed", async () => {
  await live.visit('<input aria-label="PIN">');
  await live.ok({ type: 'type', target: 'PIN', text: '9x7' });
  expect(JSON.stringify([live.last.action, live.last.after.state])).not.toContain('9x7');
});

it('does not record text whose field was not found', async () => {
  await live.fails({ type: 'type', target: 'Pasword', text: 'meant-for-a-password' });
  expect(JSON.stringify(live.last)).not.toContain('meant-for');
});

it('forgets the start of a password once it has been typed in full', () => {
  const secrets = new Secrets();
  for (const partial of ['Passwo', 'Password', 'Password!7']) secrets.addPartial(partial);
  expect(secrets.mask('Password')).toBe('[secret]');
  secrets.settlePartials();
  expect(secrets.mask('Password is Password!7')).toBe('Password is [secret]');
});

it('masks a code that is typed into a row of boxes, or drawn a digit to a box', async () => {
  const box = (more = '') => `<input maxlength="1" ${more} oninput="this.nextElementSibling?.focus()">`;
  await live.visit(`<form>${box('aria-label="First" autocomplete="one-time-code"')}${box().repeat(5)}</form>
    <div id="slots"></div><input aria-label="Code" autocomplete="one-time-code"
    oninput="$('slots').innerHTML = [...value].map((digit) => '<div>' + digit + '</div>').join('')">`);
  const texts = [
    await live.ok({ type: 'type', target: 'First', text: '482913' }),
    await live.ok({ type: 'type', target: 'Code', text: '750621' }),
    await live.look({ delta: false }),
  ];
  expect(texts.join('\n')).not.toMatch(/"\d[ "]/);
  expect(texts[2]!.match(/\[secret/g)).toHaveLength(13);
});

it('still finds a control by a name that holds the password', async () => {
  await live.visit('<input type="password" aria-label="Key"><a href="#reset">Forgot passphrase</a>');
  await live.ok({ type: 'type', target: 'Key', text: 'passphrase' });
  expect(await live.click('Forgot passphrase')).toContain('#reset');
});
