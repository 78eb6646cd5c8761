import { expect, it } from 'vitest';
import { refBefore, sharedBrowser } from '../../support/live.js';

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
  const opener = refBefore(await live.visit(`<button onclick="window.open('${popup}')">Connect</button>`), '"Connect"');
  expect(await live.click(opener)).toMatch(/tab 2 opened.*"Allow"/s);
  expect(await live.fails({ type: 'click', target: opener })).toContain('is in tab 1');
  expect(await live.click('Allow')).toMatch(/tab 2 closed.*Signed in/s);
});

it('opens, switches and closes tabs', async () => {
  await live.visit('<h1>First</h1>');
  expect(await live.ok({ type: 'new_tab', url: live.site.add('<h1>Second</h1>') })).toContain('Second');
  const { id } = live.last.after.state.tabs.find(({ active }) => active);
  expect(await live.ok({ type: 'switch_tab', tab: 1 })).toContain('First');
  expect(await live.ok({ type: 'close_tab', tab: id })).toContain(`tab ${id} closed`);
  expect(await live.fails({ type: 'close_tab' })).toContain('last tab');
});

it('reports a download that a script made', async () => {
  await live.visit(
    `<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a'])), download: 'notes.txt' }).click()">Export</button>`,
  );
  expect(await live.click('Export')).toMatch(/download "notes.txt"/);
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
