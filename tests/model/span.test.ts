import fc from 'fast-check';
import { expect, it } from 'vitest';
import { spanOf, spliced } from '../../model/span.js';

it('finds words as they are written, whatever characters they hold', () => {
  const some = fc.string({ unit: fc.constantFrom(...'a.*+?()[]{}|\\^$ \n😀') });
  const property = fc.property(some, some, some, (before, words, after) => {
    const text = `${before}<${words}>${after}`;
    expect(spliced(text, spanOf(text, `<${words}>`) as any, 'X')).toBe(`${before}X${after}`);
  });
  fc.assert(property, { seed: 3 });
});

it('counts words that do not stand once, and lets a space stand for any white space', () => {
  expect([spanOf('a b a', 'a'), spanOf('a', 'b'), spanOf('x a\n\u00a0b', 'a b')]).toEqual([2, 0, { head: 2, tail: 0 }]);
});
