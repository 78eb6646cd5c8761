import type { Observation } from '../../model/observation.js';
import type { ToolResult } from '../tools/results.js';

/** The official client closes the connection at 10 MiB, and the content beside this takes up to 1 MB. */
const MAX_BYTES = 8_000_000;

type Fields = Record<string, unknown>;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');

/** The bytes of the images are in the content already. */
function withoutBytes({ images, ...observation }: Observation): Fields {
  return { ...observation, images: images.map(({ image: _image, ...rest }) => rest) };
}

/** A result's observation, with those of cancelled calls in `earlier`, or what is known of its screenshot. */
export function structuredContentOf({ observations = [], screenshot }: ToolResult): Fields | undefined {
  const earlier = observations.map(withoutBytes);
  const last = earlier.pop();
  if (last) return withinLimit(earlier.length > 0 ? { ...last, earlier } : last);
  return screenshot && withinLimit({ ...screenshot });
}

/** The largest fields go first, and `left_out` names them. */
function withinLimit(fields: Fields): Fields {
  const bySize = Object.entries(fields)
    .map(([name, value]) => ({ name, bytes: bytesOf(value) }))
    .sort((a, b) => a.bytes - b.bytes);
  let room = MAX_BYTES;
  const left_out: string[] = [];
  for (const { name, bytes } of bySize) {
    room -= bytes;
    if (room < 0) left_out.push(name);
  }
  if (left_out.length === 0) return fields;
  return { ...Object.fromEntries(Object.entries(fields).filter(([name]) => !left_out.includes(name))), left_out };
}
