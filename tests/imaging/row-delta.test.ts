import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { bytesOf } from '../../imaging/bytes.js';
import { decodedHandle, openPng, withDelta } from '../../imaging/rebuilt-png.js';
import { rowDelta, withRowDelta } from '../../imaging/row-delta.js';

let seed = 7;
const random = (below: number) => {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
};
const noise = (length: number, levels = 256) => Uint8Array.from({ length }, () => random(levels));

test('a delta gives the new rows exactly, whatever was moved or drawn', () => {
  for (let round = 0; round < 300; round++) {
    const [stride, height] = [1 + random(200), 1 + random(30)];
    const old = noise(stride * height, [1, 2, 256][random(3)]);
    const bytes = old.slice().copyWithin(stride * random(height), stride * random(height));
    for (let edits = random(5); edits > 0; edits--) bytes[random(bytes.length)] = random(256);
    expect(Buffer.compare(withRowDelta({ bytes: old, height }, rowDelta(old, { bytes, height })), bytes)).toBe(0);
  }
});

test('a scroll beside a part that stays costs only what it brings in', () => {
  const [stride, height, stays, by] = [960, 200, 240, 10];
  const [side, page] = [noise(stays * height), noise(stride * (height + by))];
  const view = (top: number) => {
    const bytes = page.slice(top * stride, (top + height) * stride);
    for (let y = 0; y < height; y++) bytes.set(side.subarray(y * stays, (y + 1) * stays), y * stride);
    return bytes;
  };
  expect(deflateSync(rowDelta(view(0), { bytes: view(by), height })).length).toBeLessThan(1.2 * by * (stride - stays));
});

test('a PNG that is put together from a delta has the pixels of the original', async () => {
  const raw = { width: 50, height: 20, channels: 3 } as const;
  const before = noise(3000);
  const after = before.slice().fill(9, 700, 760);
  const [old, now] = await Promise.all(
    [before, after].map(async (it) => openPng(await sharp(it, { raw }).png().toBuffer())),
  );
  const png = await bytesOf(decodedHandle(withDelta(old, deflateSync(rowDelta(old.bytes, now)))));
  expect(await sharp(png).raw().toBuffer()).toEqual(Buffer.from(after));
});
