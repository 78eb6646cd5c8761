import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import type { Context } from 'hono';
import { stampOf } from './runs/confined.js';

/** A run may come from anyone, so no file of one is sent as a type that a browser would execute. */
const INERT_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.json': 'application/json',
};

export function inertTypeOf(file: string): string {
  return INERT_TYPES[path.extname(file).toLowerCase()] ?? 'text/plain; charset=utf-8';
}

export async function sendFile(context: Context, file: string, type: string): Promise<Response> {
  const etag = `"${stampOf(await fs.stat(file))}"`;
  const headers = { 'Content-Type': type, 'Cache-Control': 'private, no-cache', ETag: etag };
  if (context.req.header('if-none-match') === etag) return context.body(null, 304, headers);
  if (context.req.method === 'HEAD') return context.body(null, 200, headers);
  return context.body(Readable.toWeb(createReadStream(file)) as ReadableStream, 200, headers);
}
