import { expect, it } from 'vitest';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser();
const TEXT = 'plum/tree-42';
const type = (text = TEXT) => ({ type: 'type', target: 'Target', text });
const values = (frame = live.page) => frame.$$eval('input', (inputs) => inputs.map(({ value }) => value));
const form = (attributes: string) =>
  `<p><input id="t" aria-label="Target" ${attributes}><p><input id="other" aria-label="Other" value="kept">`;

it.each([
  ['soon after it is given', `onfocus="this.onfocus = null; setTimeout(() => other.focus())" value="old"`],
  ['after every key', 'type="password" oninput="other.focus()" onfocus="select()"'],
  ['from a field that tells no caret', 'type="email" oninput="other.focus()" onfocus="select()"'],
  ['as a key goes down', `onkeydown="if (event.key === '/') other.focus()"`],
  ['to nothing', 'oninput="blur()"'],
])('types only into the target when the page moves the focus %s', async (_, attributes) => {
  await live.visit(form(attributes));
  await live.ok(type());
  expect(await values()).toEqual([TEXT, 'kept']);
});

it.each(['127.0.0.1', 'localhost'])('lets no key into a frame of %s that takes the focus', async (host) => {
  const frame = live.site.add('<input id="f"><script>onfocus = () => f.focus()</script>', { host });
  await live.visit(
    `${form('oninput="if (value.length % 4 === 1) frames[0].focus()"')}<iframe src="${frame}"></iframe>`,
  );
  await live.ok(type());
  expect([await values(), await values(live.page.frames()[1])]).toEqual([[TEXT, 'kept'], ['']]);
});

it('fails, and leaves the keyboard free, when the focus cannot be taken back', async () => {
  await live.visit(
    `${form('type="password" oninput="d.showModal()"')}<dialog id="d"><input aria-label="Mail"></dialog>`,
  );
  expect(await live.fails(type())).toContain('lost the focus to the page, so only part of the text was typed');
  await live.page.keyboard.type('a');
  expect(await values()).toEqual(['p', 'kept', 'a']);
});

it('does not go on typing in the next page, and succeeds if the last key leads there', async () => {
  const next = live.site.add('<input autofocus aria-label="Search">');
  const leaving = form(`oninput="if (value.length === 2) location = '${next}'"`);
  await live.visit(leaving);
  await live.act(type('x'.repeat(24)));
  expect(await values()).toEqual(['']);
  await live.visit(leaving);
  expect(await live.ok(type('xy'))).toContain('Search');
});

it.each([
  ['short', 'maxlength="1"'],
  ['wide', 'style="width: 120px; text-align: center"'],
])('follows the focus along a row of %s boxes', async (_, attributes) => {
  const box = (name: string) => `<input aria-label="${name}" ${attributes} oninput="nextElementSibling?.focus()">`;
  await live.visit(['Target', 'B', 'C'].map(box).join(''));
  await live.ok(type('xyz'));
  expect(await values()).toEqual(['x', 'y', 'z']);
});

it('does not follow the focus back along a row', async () => {
  await live.visit(
    '<input id="first" size="4" value="kept"><input aria-label="Target" size="4" oninput="first.focus()">',
  );
  await live.ok(type('xyz'));
  expect(await values()).toEqual(['kept', 'xyz']);
});

it('follows the focus to a field that replaces the target', async () => {
  await live.visit(
    form(`oninput="const copy = cloneNode(); replaceWith(copy); copy.focus(); copy.setSelectionRange(99, 99)"`),
  );
  await live.ok(type());
  expect(await values()).toEqual([TEXT, 'kept']);
});

it('guards a single key and the clearing of a field too', async () => {
  await live.visit(form(`value="old" onkeydown="if (window.steal) { steal = false; other.select(); other.focus() }"`));
  for (const action of [type(''), { type: 'press', target: 'Target', key: 'q' }]) {
    await live.page.evaluate('steal = true');
    await live.ok(action);
  }
  expect(await values()).toEqual(['q', 'kept']);
});

/** A page that keeps the field's value itself, corrects it, and draws the form again at each change. */
const redrawing = (correct: string, attributes = 'id="t"', then = '') => `<form id="f"></form><script>
  let size = '16';
  const draw = () => { f.innerHTML = '<p>Size <input aria-label="Target" ${attributes} value="' + size + '"> px'; ${then} };
  f.oninput = ({ target: { value } }) => { size = ${correct}; draw() };
  f.onsubmit = () => { document.title = 'Sent ' + size; return false };
  draw();
</script>`;

it.each([
  ['12', 'value', 'id="t"', ''],
  ['1.5', 'parseFloat(value) || 0', '', ''],
  ['12', 'Math.max(8, value)', 'type="number"', ''],
  ['plum', 'value', 'id="t"', 't.focus()'],
])('types and submits %s in a field that is drawn again at each key as %s', async (text, correct, attributes, then) => {
  await live.visit(redrawing(correct, attributes, then));
  await live.ok({ ...type(text), submit: true });
  expect([await values(), await live.page.title()]).toEqual([[text], `Sent ${text}`]);
});

it('replaces some words in such a field, and fails if it takes nothing', async () => {
  await live.visit(redrawing('parseFloat(value)'));
  await live.ok({ ...type('2.5'), replace: '6' });
  expect(await values()).toEqual(['12.5']);
  await live.visit(redrawing('size'));
  expect(await live.fails(type('12'))).toContain('did not take the text');
});

it("does not go on in the next question's field", async () => {
  await live.visit(
    `<p id="p" oninput="innerHTML = 'Town <input id=t aria-label=Target>'">Name <input id="t" aria-label="Target">`,
  );
  await live.fails(type('Kim'));
  expect(await values()).toEqual(['']);
});

it.each(['text', 'password', 'email'])('keeps the start of a %s that the page selects in mid-typing', async (kind) => {
  await live.visit(form(`type="${kind}" oninput="if (value.length === 3) select()"`));
  await live.ok(type());
  expect(await values()).toEqual([TEXT, 'kept']);
});

it('writes over what the page has put in the place of a key, and selected', async () => {
  await live.visit(form(`oninput="if (!/[0-9]/.test(value)) { value = '0.00'; select() }"`));
  await live.ok(type('$12'));
  expect(await values()).toEqual(['12', 'kept']);
});
