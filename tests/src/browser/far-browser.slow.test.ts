import CDP from 'chrome-remote-interface';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { slowLink } from '../../../bench/rig/slow-link.mjs';
import { bytesOf } from '../../../imaging/bytes.js';
import { FrameProbe } from '../../../sources/browser/frame-probe.js';
import { openSession } from '../../../src/index.js';
import { startDebugBrowser } from '../../support/debug-browser.js';
import { startSite } from '../../support/live.js';

// Noise compresses no better than a photograph.
const PAGE = `<button onclick="paint(0, 0, 60)">Draw</button>
  <button onclick="setInterval(() => paint(0, 0, 200, 'film'), 100)">Play</button>
  <canvas id="film" aria-label="Film" width="200" height="200"></canvas><canvas id="pad" aria-label="Pad" width="500" height="400"></canvas>
  <script>function paint(x, y, size, id = 'pad') {
    const image = new ImageData(size, size);
    for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : 256 * Math.random();
    $(id).getContext('2d').putImageData(image, x, y);
  }
  paint(0, 0, 400);</script>`;
const WHOLE_PICTURE = 400 * 400 * 3;

let browser, site, link, near;
beforeAll(async () => {
  [browser, site] = await Promise.all([startDebugBrowser(), startSite()]);
  link = await slowLink(browser.port, { oneWayMs: 10, megabits: 1000 });
  near = await CDP({ target: browser.socketUrl, local: true });
});
afterAll(async () => {
  await near.close();
  link.close();
  await browser.stop();
  site.close();
});

const pixelsOf = async (image) =>
  sharp(await bytesOf(image))
    .raw()
    .toBuffer({ resolveWithObject: true });
const targets = async (type: string) =>
  (await near.send('Target.getTargets', { filter: [{ type }] })).targetInfos.filter(({ url }) =>
    /^(about|http)/.test(url),
  );

async function farSession(options = {}) {
  const session: any = await openSession({ cdp: link.port, ocr: false, settleCapMs: 20_000, ...options });
  onTestFinished(() => session.close());
  const far = {
    session,
    last: undefined as any,
    async draw() {
      const before = link.bytes();
      const { llm_observation } = await session.act({ type: 'click', target: 'Draw' });
      expect(llm_observation).toContain('Pad');
      return link.bytes() - before;
    },
  };
  session.transitions$.subscribe((transition) => {
    far.last = transition;
  });
  await session.act({ type: 'goto', url: site.add(PAGE) });
  // The relay opens in the background.
  await expect.poll(far.draw, { timeout: 30_000 }).toBeLessThan(WHOLE_PICTURE / 5);
  return far;
}

test('only what changed crosses the link, and the picture is exact, also once the relay is lost', async () => {
  const far = await farSession();
  const isExact = async () => {
    const [{ targetId }] = await targets('page');
    const { sessionId } = await near.send('Target.attachToTarget', { targetId, flatten: true });
    const { data } = await near.send('Page.captureScreenshot', {}, sessionId);
    const [ours, real] = await Promise.all([far.last.after.image, { base64: data }].map(pixelsOf));
    return ours.data.equals(real.data);
  };
  expect(await isExact()).toBe(true);
  const [relay] = await targets('other');
  await near.send('Target.closeTarget', { targetId: relay.targetId });
  expect(await far.draw()).toBeGreaterThan(WHOLE_PICTURE);
  expect(await isExact()).toBe(true);
});

test('a picture that moves is found with none of its frames sent, and the relay goes with the session', async () => {
  const { session } = await farSession();
  await session.act({ type: 'click', target: 'Play' });
  const [frames, before] = [[] as any[], link.bytes()];
  session.events$.subscribe((event) => event.type === 'frame' && frames.push(event));
  await expect.poll(() => frames.length, { timeout: 30_000 }).toBeGreaterThan(9);
  expect(link.bytes() - before).toBeLessThan(200 * 200 * 3);
  expect((await session.observe()).llm_observation).toMatch(
    /Film.*(by itself|moving|keeps)|(by itself|moving|keeps).*Film/s,
  );
  await session.close();
  await expect.poll(() => targets('other'), { timeout: 20_000 }).toEqual([]);
});

test('a picture through the relay has the scale that was asked for', async () => {
  const far = await farSession({ viewport: { width: 800, height: 500 }, deviceScaleFactor: 2 });
  expect((await pixelsOf(far.last.after.image)).info).toMatchObject({ width: 1600, height: 1000 });
});

test('keys that the relay types reach the page as others do, also when the page takes the focus', async () => {
  const { session } = await farSession();
  await session.act({
    type: 'goto',
    url: site.add(`<input aria-label="Code" id="code"><input aria-label="Other" id="other"><p id="out"></p><script>
      const log = [];
      for (const type of ['keydown', 'keypress', 'keyup'])
        $('code').addEventListener(type, (e) => log.push([type, e.key, e.code, e.keyCode, e.shiftKey, e.location]));
      $('code').addEventListener('keyup', (e) => e.key === 'q' && $('other').focus());</script>`),
  });
  const [{ targetId }] = await targets('page');
  const { sessionId } = await near.send('Target.attachToTarget', { targetId, flatten: true });
  const run = async (expression: string) =>
    (await near.send('Runtime.evaluate', { expression, returnByValue: true }, sessionId)).result.value;
  const typed = async (by, text: string) => {
    await run(`$('code').value = ''`);
    await by.act({ type: 'type', target: 'Code', text });
    expect(await run(`[$('code').value, $('other').value]`)).toEqual([text, '']);
    return run('log.splice(0)');
  };
  const texts = ['aqZ09 )!@#$%^&*(é日.', ';:=+,<-_.>/?`~[{\\|]}\'"x'];
  const call = vi.spyOn(FrameProbe.prototype, 'call');
  onTestFinished(() => call.mockRestore());
  const relayed = [await typed(session, texts[0]), await typed(session, texts[1])];
  expect(call.mock.calls.filter(([method]) => method === 'checkKey')).toHaveLength(2);
  await session.close();
  const direct = await openSession({ cdp: browser.port, ocr: false });
  onTestFinished(() => direct.close());
  expect(relayed).toEqual([await typed(direct, texts[0]), await typed(direct, texts[1])]);
});
