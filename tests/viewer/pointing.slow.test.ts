import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { attach } from '../../src/index.js';
import { startSite } from '../support/live.js';
import { servedRuns } from '../support/served-runs.js';
import { eventually, lines, newPage, opened, picture, shareBrowser, text } from './support.js';

shareBrowser();

const LINKS = Array.from({ length: 24 }, (_, at) => `<h3 style="margin:4px"><a href="#${at}">Shelf ${at}</a></h3>`);
const SHOP = `<input aria-label="Note"> <button onclick="$('ask').showModal()">Order</button>
  <dialog id="ask"><p>Send it today?</p><p><input aria-label="Gift code"></p>
    <button onclick="$('ask').close()">Not now</button></dialog>
  ${LINKS.join('')}<div style="height:1500px"></div><button onclick="this.after('Subscribed')">Subscribe</button>`;

const runsDir = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-pointing-'));
let subscribeBox;
beforeAll(async () => {
  const [site, page] = await Promise.all([startSite(), newPage()]);
  const session = await attach(page, { runsDir, runId: 'shop', ocr: false, settleCapMs: 20_000 });
  await session.act({ type: 'goto', url: site.add(SHOP) });
  await session.act({ type: 'type', target: 'Note', text: 'Ring twice' });
  for (const target of ['Order', 'Not now', 'Subscribe']) await session.act({ type: 'click', target });
  subscribeBox = await page.getByRole('button', { name: 'Subscribe' }).boundingBox();
  await session.close();
  site.close();
});
afterAll(() => fs.rmSync(runsDir, { recursive: true }));

async function atStep(step: number, viewport?) {
  const { url, add } = await servedRuns();
  add('shop', path.join(runsDir, 'shop'));
  const page = await opened(url, `#/runs/shop/steps/${step}`, viewport);
  await lines(page).first().waitFor();
  return page;
}

const lit = (list) => list.getByRole('option', { selected: true }).allTextContents();
const place = (page, side: string, name: string) => picture(page, side).getByRole('option', { name, exact: true });

test('outlines what was acted on in the picture that shows it', async () => {
  const page = await atStep(5);
  const outline = place(page, 'after', 'acted on button "Subscribe"');
  expect(Number(await outline.getAttribute('y')) + 3).toBeCloseTo(subscribeBox.y, -0.5);
  expect(await picture(page, 'before').locator('[data-tone=target]').count()).toBe(0);
  await page.getByRole('link', { name: /^2 type/ }).click();
  await place(page, 'before', 'acted on textbox "Note"').waitFor();
});

test("links one control of a dialog with its own line, and a keyframe's controls with theirs", async () => {
  const page = await atStep(3);
  await place(page, 'after', 'button "Not now"').hover();
  await eventually(() => lit(text(page))).toEqual([expect.stringContaining('"Not now"')]);
  await lines(page).filter({ hasText: 'Gift code' }).hover();
  await eventually(() => lit(picture(page, 'after'))).toContain('textbox "Gift code"');
  expect(String(await lit(picture(page, 'after')))).not.toContain('dialog');

  await page.getByRole('link', { name: /^1 goto/ }).click();
  await place(page, 'after', 'link "Shelf 7"').hover();
  await eventually(() => lit(text(page))).toEqual([expect.stringContaining('Shelf 7')]);
});

test('links the opening keyframe with the page before', async () => {
  const { url } = await servedRuns(['modal_checkout']);
  const page = await opened(url, '#/runs/modal_checkout');
  const opening = page.getByRole('listbox', { name: 'Lines of the opening keyframe' });
  await opening.getByRole('option', { name: 'Continue to payment' }).hover();
  await eventually(() => lit(picture(page, 'before'))).toContain('button "Continue to payment"');
});

test.each([780, 390])('at %i px, a line and its place are in view together, and the page stays put', async (width) => {
  const page = await atStep(1, { width, height: 760 });
  const isInView = (locator) =>
    locator.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
    });
  const [line, link] = [lines(page).filter({ hasText: 'Shelf 20' }), place(page, 'after', 'link "Shelf 20"')];
  await text(page).evaluate((list) => list.closest('section').scrollIntoView(false));
  const scrolled = await page.evaluate('scrollY');
  await link.hover();
  await eventually(() => lit(text(page))).toEqual([await line.textContent()]);
  expect([await isInView(line), await isInView(link), await page.evaluate('scrollY')]).toEqual([true, true, scrolled]);
});

test('keys reach the outlines, and the focus stays when the step changes', async () => {
  const page = await atStep(2);
  const focused = () => page.locator(':focus').evaluate((it) => it.ariaLabel ?? it.title);
  await page.getByRole('button', { name: 'Zoom' }).focus();
  for (const key of ['Tab', 'Tab', 'ArrowDown']) await page.keyboard.press(key);
  await eventually(() => lit(picture(page, 'before'))).toEqual(['acted on textbox "Note"']);
  expect(await lit(text(page))).toEqual([expect.stringContaining('Ring twice')]);

  for (const [take, key, words, name] of [
    [() => {}, 'ArrowRight', 'Gift code', 'Places on the page before'],
    [() => lines(page).last().click(), 'ArrowLeft', 'Ring twice', 'Lines of the observation'],
    [() => page.getByTitle('Previous step').focus(), 'Enter', 'Shelf 7', 'Previous step (←)'],
    [() => page.getByTitle('Open the after screenshot').focus(), 'End', 'Subscribed', 'Open the after screenshot'],
  ] as any) {
    await take();
    await page.keyboard.press(key);
    await lines(page).filter({ hasText: words }).waitFor();
    expect(await focused()).toBe(name);
  }
});
