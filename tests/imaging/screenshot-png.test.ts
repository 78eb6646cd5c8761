import { crc32, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { fromScreenshotPng } from '../../imaging/screenshot-png.js';

const [WIDTH, HEIGHT] = [5, 4];
const [SUB, UP] = [1, 2];

function chunk(name: string, content: Buffer): Buffer {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(name), content, Buffer.alloc(4)]);
  framed.writeUInt32BE(content.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

function png(rows: number[][], filter = UP, ...more: Buffer[]): Buffer {
  const packed = deflateSync(Buffer.from(rows.flatMap((row) => [filter, ...row])));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from([0, 0, 0, WIDTH, 0, 0, 0, HEIGHT, 8, 2, 0, 0, 0])),
    ...more,
    chunk('IDAT', packed.subarray(0, 5)),
    chunk('IDAT', packed.subarray(5)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const flat = (level: number): number[] => Array(WIDTH * 3).fill(level);

test('it gives the pixels that sharp gives', async () => {
  const row = fc.oneof(fc.constant(flat(0)), fc.array(fc.nat(255), { minLength: WIDTH * 3, maxLength: WIDTH * 3 }));
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: HEIGHT, maxLength: HEIGHT }), async (rows) => {
      const data = await sharp(png(rows)).ensureAlpha().raw().toBuffer();
      expect(fromScreenshotPng(png(rows))).toEqual({ width: WIDTH, height: HEIGHT, data });
    }),
  );
});

const rows = Array.from({ length: HEIGHT }, () => flat(7));

test.each([
  ['another filter', png(rows, SUB)],
  ['a transparent colour', png(rows, UP, chunk('tRNS', Buffer.alloc(6)))],
  ['too few rows', png(rows.slice(1))],
  ['too many rows', png([...rows, ...rows])],
  ['a torn file', png(rows).subarray(0, -20)],
  ['no bytes', Buffer.alloc(0)],
])('it gives no answer for %s', (_, bytes) => {
  expect(fromScreenshotPng(bytes)).toBeUndefined();
});
