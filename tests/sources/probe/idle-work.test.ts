import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { CODE, FIELD, IdleWork } from '../../../sources/probe/causes/idle-work.js';
import { marbles } from '../../../src/testing/index.js';

/**
 * Each letter is a step whose input starts the same timer: a button, a link, a field or code. A capital is followed by
 * another action. After `q` the page shows nothing, `u` is a step in which the timer has an effect, `e` one that
 * opens a tab, and `x` one in which something of unknown origin follows it. In `a` and `g` it writes for screen readers.
 */
const INPUTS = {
  b: 'press button',
  q: 'press button',
  u: 'press button',
  e: 'press button',
  x: 'press button',
  a: 'press button',
  l: 'press a',
  g: FIELD,
  f: FIELD,
  c: CODE,
};

test.each([
  ['what one kind of input starts is waited for twice', 'bbbb', 'ww..'],
  ['but always while the step has nothing to tell', 'bbqq', 'wwww'],
  ['and before the next action of a batch', 'bbBBb', 'wwww.'],
  ['and after an edit, which a search or a check may answer next time', 'ffffF', 'wwwww'],
  ['also if it was first started by the click that drew the field', 'bfff', 'wwww'],
  ['what several kinds start is bookkeeping', 'blqBL', 'ww...'],
  ['which an edit has to show once more', 'blfF', 'www.'],
  ['in code it is waited for once', 'cC', 'w.'],
  ['an effect is never forgotten', 'blublbl', 'ww.wwww'],
  ["nor is the browser's", 'ebbb', 'wwww'],
  ['a coincidence is, after two idle steps', 'blxblb', 'ww.ww.'],
  ['and the next after four', 'lxblxblblb', 'wwww.wwww.'],
  ['what writes for screen readers is waited for once', 'aAA', 'w..'],
  ['but always after an edit', 'gggG', 'wwww'],
])('%s', (_, steps, waits) => {
  marbles(({ cold, expectObservable }) => {
    const idle = new IdleWork();
    let wasEventful = false;
    const step = (letter: string): string => {
      const input = letter.toLowerCase();
      idle.beginStep({ isFollowed: letter !== input, wasEventful });
      wasEventful = input === 'e';
      idle.noteInput(INPUTS[input]);
      const site = idle.siteOf('here', undefined);
      idle.noteTree(input !== 'q');
      const isNeedless = idle.isNeedless(site);
      idle.noteTried(site);
      idle.noteRun(site);
      if (input === 'u') idle.noteEffect(site);
      if (input === 'x') idle.noteEffect('unknown');
      if (input === 'a' || input === 'g') idle.noteAnnouncement(site);
      return isNeedless ? '.' : 'w';
    };
    expectObservable(cold(steps).pipe(map(step))).toBe(waits.replaceAll('.', 's'), { w: 'w', s: '.' });
  });
});

test('an effect counts for the timers that led to it, and a loop makes no new sites', () => {
  const idle = new IdleWork();
  const [search, other] = ['search', 'other'].map((where) => idle.siteOf(where, undefined));
  const [again, otherAgain] = [search, other].map((parent) => idle.siteOf('debounce', parent));
  expect(idle.siteOf('debounce', again)).toBe(again);
  idle.noteEffect(again);
  expect([search, again, other, otherAgain].map(({ isUseful }) => isUseful)).toEqual([true, true, false, false]);
});

test('after an edit, the timer that clears an announcement is not waited for, and the one that makes it is', () => {
  const idle = new IdleWork();
  const search = idle.siteOf('search', undefined);
  const sites = [search, idle.siteOf('clear', search)];
  idle.noteInput(FIELD);
  for (const site of sites) {
    idle.noteTried(site);
    idle.noteAnnouncement(site);
  }
  idle.beginStep({ isFollowed: true, wasEventful: false });
  idle.noteInput(FIELD);
  expect(sites.map((site) => idle.isNeedless(site))).toEqual([false, true]);
});

test('an eventful load only puts its timers on probation', () => {
  const idle = new IdleWork();
  const site = idle.siteOf('here', undefined);
  idle.noteRun(site);
  idle.beginStep({ isFollowed: false, wasEventful: true });
  expect([site.isUseful, site.probation]).toEqual([false, 2]);
});
