import { decode } from '../../imaging/decode.js';
import { InputError, messageOf } from '../../model/errors.js';
import { decodeText } from '../../model/input/decode.js';
import { parseJson } from '../../model/input/json.js';
import type { Baseline } from '../shell/protocol.js';
import { linesOfSnapshot } from './snapshot-text.js';

const SAVE_AGAIN = 'save one with `bd-flow snapshot > FILE`';

/** The lines of a saved snapshot, from text or from `--json`. */
export function readSnapshotBaseline({ file, base64 }: Baseline): string[] {
  const bytes = Buffer.from(base64, 'base64');
  if (isImage(bytes)) throw new InputError(`${file}: an image, which \`diff screenshot\` takes`);
  const text = decodeText(bytes, file);
  const lines = linesOfSnapshot(text.trimStart().startsWith('{') ? snapshotIn(text, file) : text);
  // Every line of Playwright's and agent-browser's snapshots is a list item, and none of ours is.
  if (lines[0]?.startsWith('- '))
    throw new InputError(`${file}: another tool's snapshot, in which every line would differ: ${SAVE_AGAIN}`);
  return lines;
}

function snapshotIn(json: string, file: string): string {
  const { snapshot } = parseJson(json, file).value as { snapshot?: unknown };
  if (typeof snapshot === 'string') return snapshot;
  throw new InputError(`${file}: JSON with no "snapshot" text: ${SAVE_AGAIN}`);
}

export async function readImageBaseline({ file, base64 }: Baseline): Promise<{ base64: string }> {
  if (!isImage(Buffer.from(base64.slice(0, 8), 'base64')))
    throw new InputError(`${file}: not a PNG or JPEG: save one with \`bd-flow screenshot FILE\``);
  const image = { base64 };
  await decode(image).catch(({ cause }: Error) => {
    throw new InputError(`${file}: cannot read the image: ${messageOf(cause).split('\n')[0]}`, { cause });
  });
  return image;
}

function isImage(bytes: Buffer): boolean {
  return /^(89504e47|ffd8ff)/.test(bytes.toString('hex', 0, 4));
}
