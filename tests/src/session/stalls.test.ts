import { concatMap, concatWith, NEVER } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { compact, domDiff, route } from '../../../operators/index.js';
import { launch } from '../../../src/browser/launch.js';
import { startSession } from '../../../src/session/open-session.js';
import { sharedBrowser } from '../../support/live.js';

describe('a step ends', () => {
  const live = sharedBrowser({ settleCapMs: 1000 });

  it('when the document goes while its screenshot is being taken', async () => {
    const next = live.site.add('<h1>Arrived</h1>');
    await live.visit('<h1>Start</h1>');
    const { session } = live.session.driver.source.active.cdp;
    const { send } = session;
    // As Chromium does for a document that is being swapped, the screenshot is never answered.
    session.send = (method, params) => {
      if (method !== 'Page.captureScreenshot') return send.call(session, method, params);
      session.send = send;
      void send.call(session, 'Page.navigate', { url: next });
      return new Promise(() => {});
    };
    expect(await live.look()).toContain('Arrived');
    expect(live.last.after.image).toBeDefined();
  });

  it('with the page read, when calls were refused between two documents', async () => {
    await live.visit('<h1>Start</h1>');
    const { session } = live.session.driver.source.active.cdp;
    const { send } = session;
    session.send = (method, params) => {
      if (method === 'Page.getFrameTree') session.send = send;
      else if (!JSON.stringify(params ?? {}).includes('frameDrawn')) return send.call(session, method, params);
      return Promise.reject(new Error('Not attached to an active page'));
    };
    await live.look();
    expect(session.send).toBe(send);
    expect(live.session.driver.source.active.stuck).toBe(false);
    expect(live.last.after.image).toBeDefined();
  });

  it('with a notice, when the browser refuses to list the listeners', async () => {
    await live.visit('<h1>Start</h1>');
    const { session } = live.session.driver.source.active.cdp;
    const { send } = session;
    session.send = (method, params) =>
      method === 'DOMDebugger.getEventListeners'
        ? Promise.reject(new Error('Not allowed'))
        : send.call(session, method, params);
    expect(await live.look()).toContain('listeners could not be read');
    session.send = send;
    expect(await live.look()).not.toContain('listeners');
  });

  it('on a page that reloads itself without end, which can then be left', async () => {
    await live.act({ type: 'goto', url: live.site.add('<meta http-equiv=refresh content=0><p>Again') });
    expect(await live.visit('<h1>Calm</h1>')).toContain('Calm');
  });

  it('on the page that was asked for, when the one before starts a navigation meanwhile', async () => {
    const [other, wanted] = [live.site.add('<h1>Other</h1>'), live.site.add('<h1>Wanted</h1>')];
    await live.visit('<h1>Start</h1>');
    const { session } = live.session.driver.source.active.cdp;
    const { send } = session;
    session.send = (method, params) => {
      if (method !== 'Page.navigate') return send.call(session, method, params);
      session.send = send;
      const reply = send.call(session, method, { url: new URL('/held', wanted).href });
      void send.call(session, method, { url: other });
      return reply;
    };
    expect(await live.ok({ type: 'goto', url: wanted })).toContain('Wanted');
  });

  it('without waiting again for HTML that never ends', async () => {
    const html = '<button onclick="this.textContent = `Gone`">Go</button>';
    const url = new URL(`/endless?${new URLSearchParams({ html })}`, live.site.add('')).href;
    await live.ok({ type: 'goto', url });
    const text = await live.click('Go');
    expect(text).toContain('"Gone"');
    expect(text).toContain('the page is still loading');
    expect(live.last.between.pending).toEqual([]);
  });

  it('on each reload of a page that raises alerts without end', async () => {
    await live.visit('<p>Storm<script>setInterval(() => alert(1), 50)</script>');
    for (let i = 0; i < 4; i++) await live.ok({ type: 'reload' });
    expect(await live.visit('<h1>Calm</h1>')).toContain('Calm');
  });

  it('when its code calls the session, which fails', async () => {
    const observation = await live.session.step(() => live.act({ type: 'reload' }));
    expect(observation.llm_observation).toContain('the code of a step cannot call its session');
    expect(await live.session.observe()).toMatchObject({ action_result: 'success', kind: 'delta', changed: [] });
  });

  it('when its caller cancels it', async () => {
    const cancelled = new AbortController();
    const waiting = live.session.act({ type: 'wait', amount: 3_600_000 }, cancelled.signal);
    cancelled.abort();
    expect((await waiting).llm_observation).toContain('cancelled');
  });
});

describe.concurrent('a session', () => {
  it.for([
    ['never completes', concatWith(NEVER)],
    ['hangs on a step', concatMap(() => new Promise(() => {}))],
  ])('closes behind an operator that %s', async ([, operator]) => {
    const session = await startSession({ operators: [domDiff(), route(), compact(), operator] }, () => launch({}));
    const stepped = new Promise((resolve) => session.transitions$.subscribe(resolve));
    const observed = session.observe().then(() => 'answered');
    await stepped;
    await session.close();
    expect(await observed).toBe('answered');
  });

  it('blames a silent browser, and not the page', async ({ onTestFinished }) => {
    const runtime = await launch({});
    const session = await startSession({}, async () => runtime);
    onTestFinished(() => session.close());
    const cdp = await runtime.page.context().browser()!.newBrowserCDPSession();
    const { processInfo } = await cdp.send('SystemInfo.getProcessInfo');
    const { id } = processInfo.find(({ type }) => type === 'browser')!;
    process.kill(id, 'SIGSTOP');
    const observation = await session.observe().finally(() => process.kill(id, 'SIGCONT'));
    expect(observation).toMatchObject({
      action_result: 'failed',
      llm_observation: expect.stringContaining('the browser does not answer'),
    });
    expect(observation.llm_observation).not.toContain('the page does not respond');
    expect((await session.observe()).action_result).toBe('success');
  });
});
