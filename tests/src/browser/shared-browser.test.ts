import fs from 'node:fs';
import CDP from 'chrome-remote-interface';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openSession } from '../../../src/index.js';
import { startDebugBrowser } from '../../support/debug-browser.js';
import { startSite } from '../../support/live.js';
import { scratch } from '../../support/scratch.js';

// The user is a bare CDP client, since Playwright would change the very settings that are in question.
let browser, site, user;
beforeAll(async () => {
  [browser, site] = await Promise.all([startDebugBrowser(['--force-dark-mode']), startSite()]);
  user = await CDP({ target: browser.socketUrl, local: true });
});
afterAll(async () => {
  await user.close();
  await browser.stop();
  site.close();
});

async function userTab(url: string) {
  const { targetId } = await user.send('Target.createTarget', { url });
  onTestFinished(() => user.send('Target.closeTarget', { targetId }));
  const { sessionId } = await user.send('Target.attachToTarget', { targetId, flatten: true });
  const run = async (expression: string) =>
    (await user.send('Runtime.evaluate', { expression, userGesture: true }, sessionId)).result.value;
  await expect.poll(() => run('location.href + document.readyState'), { timeout: 20_000 }).toBe(`${url}complete`);
  return { run, show: () => user.send('Target.activateTarget', { targetId }) };
}

async function connected() {
  const session: any = await openSession({ cdp: browser.port, ocr: false, settleCapMs: 20_000 });
  onTestFinished(() => session.close());
  return session;
}

test('the session takes the tab in front, and keeps its pixels behind another without coming forward', async () => {
  const url = site.add(`<p id="name"></p><canvas id="pad"></canvas>
    <button onclick="$('pad').getContext('2d').fillRect(this.dataset.x = +(this.dataset.x ?? 0) + 60, 0, 50, 50)">Draw</button>`);
  const tabs = [await userTab(url), await userTab(url), await userTab(url)];
  for (const [index, { run }] of tabs.entries()) await run(`$('name').textContent = 'Tab ${index}'`);
  await tabs[1].show();
  const session = await connected();
  expect((await session.observe()).llm_observation).toContain('Tab 1');

  await tabs[2].show();
  const images: boolean[] = [];
  session.transitions$.subscribe(({ after }) => images.push(after.image !== undefined));
  for (const _ of [1, 2]) {
    expect((await session.act({ type: 'click', target: 'Draw' })).llm_observation).toContain('canvas');
    await session.observe();
  }
  expect(images).toEqual([true, true, true, true]);
  await session.close();
  await expect.poll(() => tabs[1].run('document.visibilityState'), { timeout: 20_000 }).toBe('hidden');
});

test("every tab keeps its dark mode and its downloads, and only the session's own are reported", async () => {
  const downloadPath = scratch();
  await user.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
  const file = (name: string) => site.add('', { headers: { 'content-disposition': `attachment; filename=${name}` } });
  const theirs = await userTab(site.add(`<a id="get" href="${file('theirs.html')}">Get</a>`));
  const frame = site.add(`<a href="${file('framed.html')}">Framed</a>`, { host: 'localhost' });
  const ours = await userTab(
    site.add(`<a href="${file('here.html')}">Here</a> <a href="${file('popup.html')}" target="_blank">Popup</a>
      <iframe src="${frame}"></iframe>`),
  );
  const session = await connected();
  for (const { run } of [theirs, ours])
    expect(await run('matchMedia("(prefers-color-scheme: dark)").matches')).toBe(true);

  await theirs.run('$("get").click()');
  const saved = () => expect.poll(() => fs.readdirSync(downloadPath).sort(), { timeout: 20_000 });
  await saved().toEqual(['theirs.html']);
  expect((await session.observe()).llm_observation).not.toContain('theirs');
  for (const target of ['Here', 'Framed', 'Popup']) {
    const { llm_observation } = await session.act({ type: 'click', target });
    expect(llm_observation.match(/download .*/g)).toEqual([`download "${target.toLowerCase()}.html"`]);
  }
  await session.close();
  await saved().toEqual(['framed.html', 'here.html', 'popup.html', 'theirs.html']);
});
