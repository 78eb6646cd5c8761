import { expect, test } from 'vitest';
import { versionWarning } from '../../../sources/cdp/browser-version.js';

test.each([
  ['121.0.6167.85', 'driving', /^this browser is Chromium 121, and 122 or later is needed: pages may be read wrongly/],
  ['HeadlessChrome/99.0.4844.0', 'watching', /Chromium 99, and 135 or later is needed: pages may be read wrongly/],
  ['Edg/130.0.2849.46', 'watching', /Chromium 130, and 135 or later is needed: a goto/],
] as const)('%s is too old for %s', (product, use, words) => {
  expect(versionWarning(product, use)).toMatch(words);
});

test.each([
  ['122.0.6261.0', 'driving'],
  ['Chrome/135.0.7049.42', 'watching'],
  ['SomeProxy/1.0', 'watching'],
  ['', 'driving'],
] as const)('"%s" passes for %s', (product, use) => {
  expect(versionWarning(product, use)).toBeUndefined();
});
