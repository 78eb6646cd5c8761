import { expect, it } from 'vitest';
import { sharedBrowser } from '../../support/live.js';

const PASSWORD = 'Zebra quartz&9#';
const namedSecrets = { USER: 'kim.lee', PIN: '4821' } as Record<string, any>;
// The site's port is known only once it listens, which is before the session starts.
Object.defineProperty(namedSecrets, 'PW', {
  enumerable: true,
  get: () => ({ value: PASSWORD, origins: [new URL(live.site.add('')).origin] }),
});
const live = sharedBrowser({ namedSecrets });
const FIELD = '<input id="f" aria-label="Word">';
const held = (frame = live.page) => frame.evaluate('f.value');

it('types a value by its name, which is all that the step and its events hold', async () => {
  await live.visit(`${FIELD}<textarea id="t" aria-label="Note"></textarea><p>Hello kim.lee</p>`);
  const seen: unknown[] = [];
  const following = live.session.events$.subscribe((event) => seen.push(event));
  const text = await live.ok([
    { type: 'type', target: 'Word', text: '{{PW}}' },
    { type: 'type', target: 'Note', text: 'From {{USER}}: {{{{x}}}} {{ y }}' },
  ]);
  following.unsubscribe();
  expect([await held(), await live.page.evaluate('t.value')]).toEqual([PASSWORD, 'From kim.lee: {{x}} {{ y }}']);
  expect(text).toContain('"{{PW}}"');
  expect(live.last.action).toMatchObject({ text: 'From {{USER}}: {{{{x}}}} {{ y }}', secret: true });
  expect(JSON.stringify(seen)).not.toMatch(/Zeb|kim\./);
  await live.ok({ type: 'wait', text: 'Hello {{USER}}' });
});

it('finds a target and an option by a name, and reports a field that goes from one secret to another', async () => {
  await live.visit(`${FIELD}<button>Open kim.lee</button><select aria-label="Who"><option>bo<option>kim.lee</select>`);
  await live.click('Open {{USER}}');
  await live.ok({ type: 'select', target: 'Who', text: '{{USER}}' });
  expect(await live.page.inputValue('select')).toBe('kim.lee');
  await live.ok({ type: 'type', target: 'Word', text: '{{USER}}' });
  expect(await live.ok({ type: 'type', target: 'Word', replace: '{{USER}}', text: '{{PIN}}' })).toContain('{{PIN}}');
  expect([await held(), live.last.action.replace]).toEqual(['4821', '{{USER}}']);
});

it('lists the names when one is unknown, and types nothing', async () => {
  await live.visit(FIELD);
  expect(await live.fails({ type: 'type', target: 'Word', text: '{{PASS}}' })).toContain(
    'there is no secret {{PASS}}; the names are {{USER}}, {{PIN}}, {{PW}}',
  );
  expect([await held(), live.last.action.text]).toEqual(['', '{{PASS}}']);
});

it("goes by the origin of the field's frame, for text and for keys", async () => {
  const [own, other] = [live.site.add(FIELD), live.site.add(FIELD, { host: 'localhost' })];
  for (const frame of [`src="${other}"`, `src="${own}" sandbox="allow-scripts"`]) {
    await live.visit(`<iframe ${frame}></iframe>`);
    expect(await live.fails({ type: 'type', target: 'Word', text: '{{PW}}' })).toContain(
      '{{PW}} is only for http://127',
    );
    await live.click('Word');
    expect(await live.fails({ type: 'press', key: '{{PW}}' })).toContain('is only for');
    expect(await held(live.page.frames()[1])).toBe('');
  }
  await live.visit(`<iframe src="${own}"></iframe>`, { host: 'localhost' });
  await live.click('Word');
  await live.ok({ type: 'press', key: '{{PW}}' });
  expect([await held(live.page.frames()[1]), live.last.action.key]).toEqual([PASSWORD, '{{PW}}']);
});

it('puts a value in a URL of its origin only, and never in a host', async () => {
  const url = `${live.site.add('ok')}?pw={{PW}}`;
  await live.ok({ type: 'goto', url });
  expect(new URL(live.page.url()).searchParams.get('pw')).toBe(PASSWORD);
  expect([live.last.action.url, live.last.after.state.url]).toEqual([url, url]);
  expect(await live.fails({ type: 'new_tab', url: url.replace('127.0.0.1', 'localhost') })).toContain('is only for');
  for (const url of ['http://{{USER}}.localhost/', 'data:text/html,{{USER}}'])
    expect(await live.fails({ type: 'goto', url })).toContain('not in its host');
});

it('answers a prompt of its origin only', async () => {
  const page = `<button onclick="window.answer = prompt('Word?')">Ask</button>`;
  await live.visit(page, { host: 'localhost' });
  await live.click('Ask');
  expect(await live.fails({ type: 'dialog', text: '{{PW}}' })).toContain('is only for');
  await live.ok({ type: 'dialog', accept: false });
  await live.visit(page);
  await live.click('Ask');
  await live.ok({ type: 'dialog', text: '{{PW}}' });
  expect([await live.page.evaluate('answer'), live.last.action.text]).toEqual([PASSWORD, '{{PW}}']);
});
