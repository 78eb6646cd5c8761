import sharp from 'sharp';
import { expect, test } from 'vitest';
import { toHandle } from '../../imaging/codec.js';
import { changedBoxes } from '../../imaging/compare.js';
import { alreadyDecoded, decode } from '../../imaging/decode.js';
import { paintOver } from '../../imaging/paint.js';
import { box, drawn, RED } from './images.js';

const SIZE = { width: 40, height: 20 };
const marked = (x: number) => drawn(SIZE, [box(x, 0, 1, 1), RED]);

test('a PNG decodes to its pixels, once however many handles hold it', async () => {
  const handle = await toHandle(marked(0));
  const pixels = await decode(handle);
  expect(pixels).toEqual(marked(0));
  expect(await decode({ ...handle })).toBe(pixels);
  expect(alreadyDecoded(handle)).toBe(pixels);
});

test('old images are let go', async () => {
  const handles = await Promise.all([1, 2, 3, 4, 5].map((x) => toHandle(marked(x))));
  for (const handle of handles) await decode(handle);
  expect(handles.map((handle) => alreadyDecoded(handle) !== undefined)).toEqual([false, true, true, true, true]);
});

test('a grey JPEG decodes to four channels', async () => {
  const jpeg = sharp({ create: { ...SIZE, channels: 3, background: 'white' } }).toColourspace('b-w');
  expect(await decode({ base64: (await jpeg.jpeg().toBuffer()).toString('base64') })).toEqual(drawn(SIZE));
});

test('a missing, broken or oversized image is named in one line', async () => {
  const huge = sharp({ create: { width: 6001, height: 6000, channels: 3, background: 'white' } });
  const base64 = (await huge.png({ compressionLevel: 1 }).toBuffer()).toString('base64');
  await expect(decode({ path: 'no/such.png' })).rejects.toThrow(/^cannot read no\/such\.png: ENOENT.*$/);
  await expect(decode({ base64: 'AAAA' })).rejects.toThrow(/^cannot read a base64 image: .*$/);
  await expect(decode({ base64 })).rejects.toThrow(/pixel limit/);
});

test('painting covers CSS boxes at the scale of the image, and leaves the original alone', async () => {
  const handle = await toHandle(drawn(SIZE));
  const painted = await paintOver(handle, [box(15.2, -3, 30, 5), box(90, 90, 5, 5)], { width: 20, height: 10 });
  expect(changedBoxes(await decode(handle), await decode(painted))).toEqual([box(30, 0, 10, 4)]);
});
