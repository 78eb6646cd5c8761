// Small private torrents without a tracker.
import { createHash } from 'node:crypto';

const PIECE = 32_768;

function bencode(value) {
  const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  if (typeof value === 'number') return join(`i${value}e`);
  if (typeof value === 'string' || Buffer.isBuffer(value)) return join(`${Buffer.byteLength(value)}:`, value);
  if (Array.isArray(value)) return join('l', ...value.map(bencode), 'e');
  return join('d', ...Object.entries(value).flat().map(bencode), 'e');
}

/** Each file is one piece. */
export const contentOf = (name, file) => Buffer.alloc(PIECE, `${name}/${file}`);

export function torrentFileOf({ name, files }, comment) {
  const pieces = Buffer.concat(files.map((file) => createHash('sha1').update(contentOf(name, file)).digest()));
  const info = { files: files.map((file) => ({ length: PIECE, path: [file] })), name, 'piece length': PIECE, pieces };
  return bencode({ comment, info: { ...info, private: 1 } });
}
