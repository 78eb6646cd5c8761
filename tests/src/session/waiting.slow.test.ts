import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { descendants } from '../../../model/tree.js';
import { launch } from '../../../src/browser/launch.js';
import { startSession } from '../../../src/session/open-session.js';
import { sharedBrowser, startSite } from '../../support/live.js';
import { readLines } from '../../support/scratch.js';
import { socketServer } from '../../support/socket-server.js';
import { expectNoChange } from '../../support/told.js';

const click = (target) => ({ type: 'click', target });
const type = (target, text) => ({ type: 'type', target, text });
const page = (script: string) => `<button id="go">Go</button> <a href="#" onclick="return false" id="link">Link</a>
  <button>Idle</button><input id="q" aria-label="Search"><p id="count"></p><div id="out"></div>
  <script>let n = 0, armed = false; const say = (html) => { $('out').innerHTML = html; };
  $('go').onclick = $('link').onmouseup = () => { $('count').textContent = 'Pressed ' + ++n; }; ${script}</script>`;

describe('a session whose steps nobody stores', () => {
  let site, session, tab;
  /** Of the last call: all that its steps waited for, and their checkpoints. */
  let [waits, checkpoints]: any[][] = [[], []];
  const act = (action) => {
    [waits, checkpoints] = [[], []];
    return session.act(action);
  };
  const visit = (body: string) => act({ type: 'goto', url: site.add(body) });
  const waitedFor = (what: RegExp) => waits.some(({ detail }) => what.test(detail));
  const pictured = () => checkpoints.map(({ snapshot }) => snapshot.image !== undefined);
  beforeAll(async () => {
    site = await startSite();
    const runtime = await launch({});
    tab = runtime.page;
    session = await startSession({ ocr: false, settleCapMs: 20_000 }, async () => runtime);
    session.events$.subscribe((event) => {
      if (event.type === 'work') waits.push(...event.work.map((it) => ({ ...it, step: checkpoints.length })));
      if (event.type === 'checkpoint') checkpoints.push(event);
    });
  });
  afterAll(async () => {
    await session?.close();
    site.close();
  });

  test('pictures only the step that is shown, also where a surprise makes it the last', async () => {
    await visit(
      page(`$('go').onclick = () => { say('That name is already taken'); $('link').style.background = 'red'; }`),
    );
    await act([click('Idle'), type('Search', 'a'), click('Idle')]);
    expect(pictured()).toEqual([false, false, true]);
    await act({ type: 'observe', options: { find: 'Idle' } });
    expect(pictured()).toEqual([false]);
    const { batch, llm_observation } = await act([click('Idle'), click('Go'), type('Search', 'b')]);
    expect([batch.stopped, pictured()]).toEqual([expect.stringContaining('already taken'), [false, true]]);
    expect(llm_observation).toMatch(/"Link".*red/);
    expectNoChange(await session.observe());
  });

  test('learns a timer that any input sets, and waits for it again once it has brought something', async () => {
    await visit(page(`onmousedown = () => setTimeout(() => armed && say('Late ' + n), 600)`));
    for (const target of ['Go', 'Link']) await act(click(target));
    expect(waitedFor(/^600 ms/)).toBe(true);
    await tab.evaluate('armed = true');
    const early = await act(click('Idle'));
    expect(waitedFor(/^600 ms/)).toBe(false);
    expect(early.llm_observation).toMatch(/no change so far|Late 2/);
    expect(early.llm_observation + (await session.observe()).llm_observation).toContain('Late 2');
    expect((await act(click('Go'))).llm_observation).toContain('Late 3');
  });

  test("waits for one button's timer within a batch, and tells two users of one debounce apart", async () => {
    await visit(
      page(`const debounce = (work) => () => setTimeout(() => work(), 300);
      const check = debounce(() => armed && say('Your card was declined.'));
      const note = debounce(() => say('Noted'));
      $('go').addEventListener('click', () => check());
      $('link').addEventListener('click', () => note());`),
    );
    for (const target of ['Link', 'Go', 'Go', 'Go']) await act(click(target));
    await tab.evaluate('new Promise((go) => setTimeout(go, 400)).then(() => { armed = true; })');
    expect((await act([click('Go'), type('Search', 'a')])).batch.stopped).toContain('declined');
  });

  test('never acts on a list that a search is about to replace, though it has changed nothing before', async () => {
    await visit(
      page(`const draw = (who) => say('<p>' + who + ' <button onclick="this.after(\\' removed\\')">Remove</button>');
      let timer; draw('Ada');
      $('q').oninput = () => { clearTimeout(timer); timer = setTimeout(() => $('q').value === 'Bob' && draw('Bob'), 300); };`),
    );
    for (const text of ['a', 'd', 'A']) await act(type('Search', text));
    await act([type('Search', 'Bob'), click('Remove')]);
    expect(await tab.innerText('#out')).toBe('Bob Remove removed');
  });

  test('goes on waiting for a timer that only restyles, or moves the focus', async () => {
    for (const effect of [`$('q').style.width = 100 + 20 * n + 'px'`, `$('q').focus()`]) {
      await visit(page(`onclick = () => setTimeout(() => { ${effect} }, 150)`));
      for (const target of ['Go', 'Link', 'Go']) await act(click(target));
      expect(waitedFor(/^150 ms/)).toBe(true);
    }
  });

  test('learns a socket message that changes nothing, and not one whose reply does', async () => {
    const url = await socketServer((message, reply) => reply(message));
    await visit(
      page(`const socket = new WebSocket('${url}');
      onclick = () => socket.send(armed ? 'ask' : 'seen at ' + Date.now());
      socket.onmessage = ({ data }) => data === 'ask' && say('Answer ' + Date.now());`),
    );
    await tab.waitForFunction('socket.readyState === 1');
    for (const target of ['Go', 'Link']) await act(click(target));
    expect(waitedFor(/^WS/)).toBe(true);
    expect((await act(click('Idle'))).llm_observation).toMatch(/^no change so far/);
    expect([waitedFor(/^WS/), checkpoints[0].unawaited]).toEqual([false, true]);
    await tab.evaluate('armed = true');
    for (const target of ['Go', 'Link', 'Go']) await act(click(target));
    expect(waitedFor(/^WS/)).toBe(true);
  });

  test('learns a loop of frames that only watches, and sits through one that pauses and then draws', async () => {
    await visit(
      page(`let frame; const watch = () => { frame = requestAnimationFrame(watch); };
      onclick = () => { cancelAnimationFrame(frame); watch(); };
      $('link').onmouseup = ({ timeStamp }) => requestAnimationFrame(function pause(now) {
        if (now < timeStamp + 300) requestAnimationFrame(pause); else say('Drawn ' + ++n); });`),
    );
    expectNoChange(await act(click('Idle')));
    expect((await act(click('Idle'))).llm_observation).toMatch(/^no change so far/);
    for (const count of [1, 2]) expect((await act(click('Link'))).llm_observation).toContain(`Drawn ${count}`);
  });

  test('learns a timer that writes only for screen readers, and not one whose live region is seen', async () => {
    for (const [style, isAwaited] of [
      ['position:absolute;width:1px;height:1px;overflow:hidden', false],
      ['', true],
    ]) {
      await visit(
        `${page(`$('go').addEventListener('click', () => setTimeout(() => { $('live').textContent = 'Told ' + n; }, 400))`)}
        <div id="live" aria-live="polite" style="${style}"></div>`,
      );
      await act(click('Go'));
      await act([click('Go'), click('Link')]);
      // The next step takes the timer over, and counts it until its own input has come.
      expect(waits.some(({ detail, step }) => step === 0 && detail === '400 ms')).toBe(isAwaited);
    }
  });

  test("learns a loading page's subscription to a shared worker, and not a question whose answer is drawn", async () => {
    // An answer that comes at once may end the wait before it is reported.
    const asking = (onAnswer: string) =>
      site.add(
        page(`const code = 'onconnect = ({ ports: [port] }) => { port.onmessage = () => setTimeout(() => port.postMessage(18), 100); }';
        const { port } = new SharedWorker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
        port.onmessage = ({ data }) => { ${onAnswer} };
        onload = () => setTimeout(() => port.postMessage(1), 100);`),
      );
    const [quiet, drawn] = [asking(''), asking(`say(data + ' unread')`)];
    const awaited = [];
    for (const url of [quiet, quiet, drawn, drawn]) {
      await act({ type: 'goto', url });
      awaited.push(waitedFor(/^worker/));
      if (url === drawn) await act({ type: 'wait', text: '18 unread' });
    }
    expect(awaited).toEqual([true, false, true, true]);
  });

  test('finds the listeners of what a batch reveals on a page with thousands, and the others by its end', async () => {
    await visit(
      `${page(`for (let i = 0; i < 2000; i++) $('q').addEventListener('keyup', () => i);
      $('go').onclick = () => {
        say('<div id="real">Delete</div>');
        $('real').addEventListener('click', () => say('Deleted'));
        $('note').addEventListener('click', () => {});
      };`)}<div id="note">Note</div>`,
    );
    await act([click('Go'), click('clickable "Delete"'), click('Idle')]);
    expect(await tab.innerText('#out')).toBe('Deleted');
    const controls = checkpoints.map(({ snapshot }) =>
      [...descendants(snapshot.state.tree)].filter(({ role }) => role === 'clickable'),
    );
    expect([controls[0], controls[2]].map((nodes) => nodes.map(({ name }) => name))).toEqual([['Delete'], ['Note']]);
  });

  test('takes a brief animation to its end before the next action of a batch', async () => {
    await visit(`<style>#menu { translate: -200px; transition: translate .5s } #menu.open { translate: 0 }</style>
      <button onclick="menu.className = 'open'">Open</button>
      <div id="menu" ontransitionend="pick.disabled = false"><button id="pick" disabled onclick="this.after('Picked')">Pick</button></div>`);
    expect((await act([click('Open'), click('Pick')])).llm_observation).toContain('Picked');
    expect(waits.filter(({ kind }) => kind === 'animation')).toEqual([]);
  });

  test('sits through no change of colour, and no fading of nothing', async () => {
    await visit(`<style>@keyframes blink { 50% { opacity: 0 } } #go { transition: background-color 2.5s; background: white }
      #go.on { background: red } #layer { position: absolute }</style><div id="layer"></div>
      <button id="go" onclick="this.className = 'on'; layer.style.animation = 'blink 2.5s'">Go</button>`);
    await act(click('Go'));
    expect(waits.filter(({ kind }) => kind === 'animation')).toEqual([]);
    expect(await tab.evaluate('getComputedStyle(go).backgroundColor')).toBe('rgb(255, 0, 0)');
    expectNoChange(await session.observe());
  });
});

describe('a recorded session', () => {
  const runsDir = fs.mkdtempSync(path.join(os.tmpdir(), 'waiting-'));
  afterAll(() => fs.rmSync(runsDir, { recursive: true }));
  const live = sharedBrowser({ runId: 'run', runsDir });

  test('stores a picture of each step, and the findings of each page that was shown, to the last', async () => {
    await live.visit(page(`$('go').onclick = () => say('<p style="color:#eee">Faint words</p>')`));
    await live.act([click('Idle'), click('Go')]);
    await live.session.close();
    const folder = path.join(runsDir, 'run');
    const steps = readLines(folder, 'steps.jsonl');
    const kindsIn = ({ state }) =>
      JSON.parse(fs.readFileSync(path.join(folder, state), 'utf8')).findings?.map(({ kind }) => kind);
    expect(steps.map(({ after }) => after.screenshot !== null)).toEqual([true, true, true]);
    expect(steps.map(({ after }) => kindsIn(after))).toEqual([[], undefined, ['low contrast']]);
    expect(steps.map(({ before }) => kindsIn(before))).toEqual([[], [], []]);
  });
});
