import { expect, it } from 'vitest';
import { range } from '../../support/made-up-pages.js';
import { box, button, type Sketch, sketchedPage, text } from './sketched-page.js';

const field = (value?: string) => ({ ...button('field', 'Language'), role: 'textbox', value });
const items = (role: string, count: number) =>
  box('list', 'list', ...range(count).map((n) => box(`i${n}`, role, text(`w${n}`, `Dialect ${'abcdefgh'[n]}`))));

/** What is told as gone when "Norse" is typed, with this beside the field after each of the first keys. */
function goneWhileTyping(passing: Sketch[], final: Sketch[] = []) {
  const page = sketchedPage(field());
  const { between } = page.step('type', () => {
    for (const [at, node] of passing.entries()) page.draw([field('Norse'.slice(0, at + 1)), node]);
    page.draw([field('Norse'), ...final]);
  });
  return between.gone.map(({ text }) => text);
}

it('leaves out the lists and echoes that pass while typing', () => {
  expect(goneWhileTyping([items('listitem', 4), items('listitem', 1)])).toEqual([]);
  expect(goneWhileTyping([items('option', 1)])).toEqual([]);
  expect(goneWhileTyping([text('a', 'Nichts zu „N“'), text('b', 'Add "No" as a tag')])).toEqual([]);
  expect(goneWhileTyping([text('a', '搜索N的结果')], [text('b', '搜索Norse的结果')])).toEqual([]);
});

it('leaves out the options that select went through, but not a message', () => {
  const page = sketchedPage(field());
  const { between } = page.step('select', () => {
    page.draw([field(), items('option', 3), text('a', 'Not saved')]);
    page.draw([field('Norse')]);
  });
  expect(between.gone.map(({ text }) => text)).toEqual(['Not saved']);
});

it.each<[string, Sketch, Sketch[], boolean]>([
  ['a busy note that gives way to the result', text('a', 'Suche läuft …'), [text('b', 'Four parcels')], false],
  ['a progress bar', { id: 'a', role: 'progressbar', name: 'Progress' }, [], false],
  ['a busy note that is all there is to tell', text('a', 'Saving...'), [], true],
  [
    'a sentence of loading',
    text('a', 'Loading parcels from the depot, please wait...'),
    [text('b', 'Four parcels')],
    false,
  ],
  ['a failure to load', text('a', 'Loading failed, retrying…'), [text('b', 'Four parcels')], true],
  ['a failure that trails off', text('a', 'Failed, retrying…'), [text('b', 'Four parcels')], true],
])('after a click, %s', (_, passing, final, isTold) => {
  const page = sketchedPage(field());
  const { between } = page.step('click', () => {
    page.draw([field(), passing]);
    page.draw([field(), ...final]);
  });
  expect(between.gone).toHaveLength(Number(isTold));
});

it('leaves out a menu that a batch opened and closed, but not a toast with its buttons', () => {
  const part = (id: string, words: string, ...names: string[]) =>
    box(id, 'group', text(`${id}t`, words), ...names.map((name) => button(id + name, name)));
  const page = sketchedPage(field());
  const parts = [part('menu', 'Mark as', 'Read', 'Unread', 'Flagged'), part('toast', 'Archived', 'Undo', 'Close')];
  page.push({ type: 'action_started', action_type: 'click' });
  page.draw([field(), ...parts], 'action');
  page.endUnseen({ position: 1, size: 2 });
  expect(page.click([field()]).between.gone.map(({ text }) => text)).toEqual(['Archived']);
});

it('leaves out an age that turned before it went', () => {
  const page = sketchedPage(text('age', '1 minute ago'));
  const { between } = page.step('click', () => {
    page.draw([text('age', '2 minutes ago')]);
    page.draw([]);
  });
  expect(between.gone).toEqual([]);
});

it('keeps the messages that pass while typing, and a list that passes after a click', () => {
  expect(goneWhileTyping([text('a', 'Not saved'), text('b', 'No connection')])).toEqual(['Not saved', 'No connection']);
  expect(goneWhileTyping([text('a', '"Norse" is taken')])).toEqual(['"Norse" is taken']);
  expect(goneWhileTyping([box('alert', 'alert', items('listitem', 3))])).toEqual(['Dialect a Dialect b Dialect c']);
  const page = sketchedPage(field());
  const { between } = page.step('click', () => {
    page.draw([field(), items('listitem', 3)]);
    page.draw([field()]);
  });
  expect(between.gone).toHaveLength(1);
});

it.each<[string, Sketch, Sketch[], number, boolean]>([
  ['a placeholder', text('a', 'Loading'), [text('b', 'Orders')], 300, false],
  ['a control that is folded away', button('a', 'Collaborative'), [], 800, false],
  ['a toast', text('a', 'Saved'), [], 300, true],
  ['an alert', box('a', 'alert', text('t', 'Card declined')), [text('b', 'Orders')], 300, true],
  ['what stood long enough to be read', text('a', 'Retrying'), [text('b', 'Orders')], 2500, true],
])('on a loading page, %s', (_, passing, final, ms, isTold) => {
  const page = sketchedPage(field());
  const { between } = page.step('click', () => {
    page.load([field()]);
    page.draw([field(), passing]);
    page.wait(ms);
    page.draw([field(), ...final]);
  });
  expect(between.gone).toHaveLength(Number(isTold));
});

it.each([
  ['marquee', ['started']],
  ['status', []],
])('new words that rotate in a %s are marked as noise: %j', (role, statuses) => {
  const showing = (words: string) => box('box', role, text('tip', words));
  const page = sketchedPage(showing('Drag to sort'));
  for (const words of ['Press ? for help', 'Try dark mode', 'Invite a friend']) {
    page.wait(5000);
    page.draw([showing(words)], 'self');
  }
  expect(page.look().between.noise.map(({ status }) => status)).toEqual(statuses);
});
