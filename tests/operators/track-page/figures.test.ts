import { expect, it } from 'vitest';
import { FigureTrend } from '../../../operators/track-page/history/figures.js';

/** Whether the last change is like those before it, at one a second. */
function follows(lines: string[], lastMs = 1000) {
  const watch = new FigureTrend();
  const elapsed = (at: number) => (at === lines.length - 2 ? lastMs : 1000);
  return lines
    .slice(1)
    .map((line, at) => watch.follows(lines[at]!, line, elapsed(at)))
    .at(-1);
}

it.each([
  [['12:59:58', '12:59:59', '13:00:00'], true],
  [['$9.98', '$9.99', '$10.00'], true],
  [['998 read', '999 read', '1,000 read'], true],
  [['4:57 left', '4:56 left', '14:55 left'], false],
  [['0 errors in 5 s', '0 errors in 6 s', '1 errors in 7 s'], false],
])('%j ticks on: %s', (lines, expected) => {
  expect(follows(lines)).toBe(expected);
});

it('allows for ticks that were not seen', () => {
  expect(follows(['1', '2', '62'], 60_000)).toBe(true);
});
