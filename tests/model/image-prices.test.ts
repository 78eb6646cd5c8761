import { expect, test } from 'vitest';
import { imageTokens } from '../../model/image-prices.js';

const price = (model: string, size: string) => {
  const [width, height] = size.split('x').map(Number);
  return imageTokens({ width: width!, height: height! }, model);
};

test.each([
  ['gpt-6-astra', '1024x1024', 1229],
  ['gpt-6-astra', '2048x2048', 3000],
  ['gpt-6-astra', '4096x512', 2458],
  ['gpt-4o', '1024x1024', 765],
  ['gpt-4o', '2048x4096', 1105],
  ['claude-sonnet-4-5', '200x200', 64],
  ['claude-sonnet-4-5', '1000x1000', 1296],
  ['claude-sonnet-4-5', '1092x1092', 1521],
  ['claude-sonnet-4-5', '1920x1080', 1560],
  ['claude-sonnet-4-5', '2000x1500', 1564],
  ['claude-sonnet-4-5', '3840x2160', 1560],
  ['claude-opus-4-7', '1920x1080', 2691],
  ['claude-opus-4-7', '2000x1500', 3888],
  ['claude-opus-4-7', '3840x2160', 4784],
  ['gemini-2.5-pro', '960x540', 1548],
])("the vendor's example: %s at %s is %i tokens", (model, size, tokens) => {
  expect(price(model, size)).toBe(tokens);
});

test.each([
  ['gpt-4.1-mini', [1491, 1620, 3305, 114, 7]],
  ['gpt-5.4', [1104, 1200, 2448, 84, 5]],
  ['gpt-4.1', [1105, 1105, 1105, 255, 255]],
  ['claude-opus-4-7', [1196, 1334, 2691, 96, 9]],
  ['gemini-2.5-flash', [1548, 1548, 1548, 258, 258]],
  ['gemini-3-pro', [1120, 1120, 1120, 1120, 1120]],
])('screens and crops for %s', (model, tokens) => {
  expect(['1280x720', '1280x800', '1920x1080', '320x200', '64x64'].map((size) => price(model, size))).toEqual(tokens);
});

test("Gemini 2's tiles are from 256 to 768 pixels, whatever the image's shape", () => {
  expect(['1280x24', '400x100', '3840x2160'].map((size) => price('gemini-2.5-pro', size))).toEqual([1290, 516, 3870]);
});

test.each([
  ['openai/GPT-4o-2024-08-06', 'gpt-4o'],
  ['claude-3-5-sonnet-20241022', 'claude-sonnet-4-5'],
  ['claude-sonnet-4-20250514', 'claude-sonnet-4-5'],
  ['anthropic/claude-sonnet-5', 'claude-opus-4-7'],
  ['my-own-model', 'gpt-4.1-mini'],
])('%s is priced as %s', (model, known) => {
  expect(price(model, '1920x1080')).toBe(price(known, '1920x1080'));
});
