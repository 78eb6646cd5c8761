import { expect, it } from 'vitest';
import { firstCompoundOf, requiredClassOf, selectorsIn } from '../../../sources/probe/read/selectors.js';

it('splits a list only at its own commas', () => {
  expect(selectorsIn(':is(a, :not(b, i)) ~ p, [title="x, ]y"] + p, .a\\,b')).toEqual([
    ':is(a, :not(b, i)) ~ p',
    '[title="x, ]y"] + p',
    '.a\\,b',
  ]);
});

it.each([
  ['.toggle:checked ~ nav span', '.toggle:checked'],
  ['form:has(> p + input[class~="a b"]) button', 'form:has(> p + input[class~="a b"])'],
  ['.\\32 xl\\:peer+p', '.\\32 xl\\:peer'],
  [':target', ':target'],
])('%s starts with %s', (selector, compound) => {
  expect(firstCompoundOf(selector)).toBe(compound);
});

it.each([
  ['.menu > li.icon_open:hover', 'icon_open'],
  ['.menu li', undefined],
  ['li:not(.open)', undefined],
  ['[href$=".pdf"]', undefined],
  ['.a[title]', undefined],
  ['.on.hover\\:tick', 'on'],
  ['.w-1\\.5', undefined],
])('whatever matches %s has the class %s', (selector, name) => {
  expect(requiredClassOf(selector)).toBe(name);
});
