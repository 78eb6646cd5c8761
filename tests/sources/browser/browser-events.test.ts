import { expect, it } from 'vitest';
import { sharedBrowser } from '../../support/live.js';
import { refOf } from '../../support/told.js';

const live = sharedBrowser();

it('accepts alerts, and reports them with what followed', async () => {
  await live.visit(`<button onclick="alert('First'); alert('Second'); this.textContent = 'Told'">Tell</button>`);
  expect(await live.click('Tell')).toMatch(/First.*Second.*Told|Told.*First.*Second/s);
});

it('leaves a prompt open, refuses other actions meanwhile, and goes on after the answer', async () => {
  await live.visit(
    `<button onclick="const name = prompt('Folder name?', 'New'); setTimeout(() => document.body.append('Made ' + name), 200)">Make</button>`,
  );
  expect(await live.click('Make')).toContain('"Folder name?"');
  expect(await live.fails({ type: 'click', target: 'Make' })).toContain('dialog is open');
  expect(await live.ok({ type: 'dialog', accept: true, text: 'Taxes' })).toContain('Made Taxes');
  expect(await live.fails({ type: 'dialog', accept: true })).toContain('no dialog is open');
});

it('follows a popup, keeps refs apart, and returns when it closes itself', async () => {
  const popup = live.site.add(
    `<button onclick="opener.document.body.append('Signed in'); window.close()">Allow</button>`,
  );
  const opener = refOf(await live.open(`<button onclick="window.open('${popup}')">Connect</button>`), 'Connect');
  expect(await live.click(opener)).toMatch(/tab 2 opened.*"Allow"/s);
  expect(await live.fails({ type: 'click', target: opener })).toContain('is in tab 1');
  expect(await live.click('Allow')).toMatch(/tab 2 closed.*Signed in/s);
});

it('opens, switches and closes tabs', async () => {
  await live.visit('<h1>First</h1>');
  expect(await live.ok({ type: 'new_tab', url: new URL(live.site.add('<h1>Second</h1>')).pathname })).toContain(
    'Second',
  );
  const { id } = live.last.after.state.tabs.find(({ active }) => active);
  expect(await live.ok({ type: 'switch_tab', tab: 1 })).toContain('First');
  expect(await live.ok({ type: 'close_tab', tab: id })).toContain(`tab ${id} closed`);
  expect(await live.fails({ type: 'close_tab' })).toContain('last tab');
});

it('reports a download that a script made', async () => {
  await live.visit(
    `<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a'])), download: 'notes.txt' }).click()">Export</button>`,
  );
  expect(await live.click('Export')).toMatch(/download.* saved as ".*notes(-\d+)?\.txt" \(1 byte\)/);
});

it('reports rejections and failed requests, and counts repeats', async () => {
  await live.visit(
    `<button onclick="for (let n = 0; n < 3; n++) fetch('/status?code=429'); Promise.reject(new TypeError('no cart')); console.error('%s failed', 'Sync', { code: 7 })">Go</button>`,
  );
  const text = await live.click('Go');
  expect(text).toMatch(/429.*3 times/);
  expect(text).toContain('TypeError: no cart');
  expect(text).toContain('Sync failed {code: 7}');
});

it('says what the page asked of the browser', async () => {
  await live.visit(`<input type="file" aria-label="Attach"><button onclick="print()">Receipt</button>
    <button onclick="navigator.geolocation.getCurrentPosition(() => {})">Locate</button>`);
  expect(await live.click('Attach')).toContain('a file chooser opened');
  expect(await live.click('Receipt')).toContain('asked to print');
  expect(await live.click('Locate')).toContain('asked for the geolocation permission');
});

it('says that a site asks for a password', async () => {
  const url = live.site.add('', { status: 401, headers: { 'www-authenticate': 'Basic realm="Staff"' } });
  await live.visit(`<a href="${url}">Handbook</a>`);
  expect(await live.click('Handbook')).toContain('asks for a user name and password');
});

it('reads the text of a PDF', async ({ skip }) => {
  await live.visit('');
  skip(!(await live.page.evaluate(() => navigator.pdfViewerEnabled)), 'this Chromium downloads PDFs');
  const pdf = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 44>>stream
BT /F1 12 Tf 20 99 Td (Amount due 812) Tj ET
endstream endobj
trailer<</Root 1 0 R>>`;
  await live.visit(pdf, { bare: true, headers: { 'content-type': 'application/pdf' } });
  await expect.poll(() => live.look({ delta: false }), { timeout: 20_000 }).toContain('"Amount due 812"');
});
