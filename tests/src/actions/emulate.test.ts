import { expect, test, vi } from 'vitest';
import { attach } from '../../../src/index.js';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser();
const SCREEN = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent),
  matchMedia('(prefers-color-scheme: dark)').matches]`;
const screen = () => live.session.page.evaluate(SCREEN);
const emulate = (fields: object) => live.act({ type: 'emulate', ...fields });

test('settings add up, hold for loads and new tabs, and go back to the start', async () => {
  const page = `<meta name=viewport content="width=device-width"><style>
    #menu, #moon { display: none } @media (max-width: 500px) { #menu { display: block } }
    @media (prefers-color-scheme: dark) { #moon { display: block } }</style>
    <button id=menu>Menu</button><a href="" target=_blank>Again</a><p id=moon style="margin-top: 3000px">Night</p>`;
  await live.visit(page);
  const start = await screen();
  expect((await emulate({ viewport: '375x667' })).changed).toMatchObject([
    { type: 'element_added', detail: expect.stringContaining('Menu') },
    { type: 'viewport_changed', before: '1280x720', after: '375x667' },
  ]);
  expect((await emulate({ color_scheme: 'dark' })).changed).toContainEqual(
    expect.objectContaining({ type: 'text_added', detail: expect.stringContaining('Night') }),
  );
  expect(await screen()).toEqual([375, 1, false, false, true]);

  await emulate({ device: 'iphone 15' });
  const phone = [393, 3, true, true, true];
  expect(await screen()).toEqual(phone);
  await live.visit(page, { host: 'localhost' });
  expect(await screen()).toEqual(phone);
  expect((await live.act({ type: 'click', target: 'Again' })).page.viewport.width).toBe(393);
  expect(await screen()).toEqual(phone);
  await live.ok({ type: 'new_tab', url: live.site.add(`${page}<script>first = ${SCREEN}</script>`) });
  expect(await live.session.page.evaluate('first')).toEqual(phone);

  await emulate({ reset: true });
  for (const page of live.page.context().pages()) expect(await page.evaluate(SCREEN)).toEqual(start);
  for (const tab of [3, 2]) await live.ok({ type: 'close_tab', tab });
  expect((await live.session.screenshot()).width).toBe(1280);
});

test('a new tab that does not take the settings says so', async () => {
  await live.visit('Day');
  await emulate({ color_scheme: 'dark' });
  vi.spyOn(Object.getPrototypeOf(live.page), 'emulateMedia').mockRejectedValueOnce(new Error('not supported'));
  const { llm_observation } = await live.act({ type: 'new_tab', url: live.site.add('Night') });
  expect(llm_observation).toMatch(/tab \d+ did not take the emulated screen: not supported/);
  await live.ok({ type: 'close_tab' });
  await emulate({ reset: true });
});

test('bad settings are refused, and change nothing', async () => {
  await expect(emulate({})).rejects.toThrow(/needs viewport or device/);
  await expect(emulate({ viewport: '375' })).rejects.toThrow(/WIDTHxHEIGHT/);
  const before = await screen();
  expect(await live.fails({ type: 'emulate', device: 'iPhon 15', color_scheme: 'dark' })).toContain('"iPhone 15"');
  expect(await screen()).toEqual(before);
});

test('a page of your own is given back as it was', async () => {
  const context = await live.page.context().browser().newContext({ deviceScaleFactor: 2, colorScheme: 'dark' });
  const page = await context.newPage();
  await page.goto(live.site.add('<meta name=viewport content="width=device-width">Mine'));
  const start = await page.evaluate(SCREEN);
  const session = await attach(page, { ocr: false });
  await session.act({ type: 'emulate', device: 'iPhone 15', color_scheme: 'light' });
  expect(await page.evaluate(SCREEN)).toEqual([393, 3, true, true, false]);
  await session.close();
  expect(await page.evaluate(SCREEN)).toEqual(start);
  await context.close();
});
