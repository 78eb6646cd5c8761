import { createHash } from 'node:crypto';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { fitted } from '../../../src/tools/fit.js';

/** Noise, which compresses worse than any photograph. */
function noise(width: number, height: number) {
  const data = createHash('shake128', { outputLength: width * height * 3 }).digest();
  return sharp(data, { raw: { width, height, channels: 3 } })
    .png({ compressionLevel: 0 })
    .toBuffer();
}

const described = (content) =>
  Promise.all(
    content.map(async ({ text, base64, mediaType }) => {
      if (text) return text;
      const { width, height, format } = await sharp(Buffer.from(base64, 'base64')).metadata();
      expect(mediaType).toBe(`image/${format}`);
      return `${format} ${width}x${height}`;
    }),
  );

test('a large image becomes a JPEG before it is shrunk, and a small one beside it is left alone', async () => {
  const crop = await noise(60, 40);
  const content = await fitted(['page', await noise(1280, 720), crop]);
  expect(await described(content)).toEqual(['page', 'jpeg 1280x720', 'png 60x40']);
  expect(content[2]).toMatchObject({ base64: crop.toString('base64') });
  expect(await described(await fitted([await noise(40, 4000)]))).toEqual([
    'png 20x2000',
    'that image is shrunk from 40x4000',
  ]);
});

test('a result stays under 1 MB whatever it holds, and says what was lost', async () => {
  const photo = await noise(1280, 1280);
  const content = await fitted(['e1 link "日本語"\n'.repeat(100_000), photo, photo, 'last']);
  expect(Buffer.byteLength(JSON.stringify(content))).toBeLessThan(1_000_000);
  const shrunk = [expect.stringMatching(/^jpeg/), 'that image is shrunk from 1280x1280'];
  expect(await described(content)).toEqual([
    expect.stringMatching(/"日本語"\n… cut here/),
    ...shrunk,
    ...shrunk,
    'last',
  ]);
});
