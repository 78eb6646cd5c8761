import { expect, it } from 'vitest';
import { firstCompoundOf, selectorsIn } from '../../../sources/probe/read/selectors.js';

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
