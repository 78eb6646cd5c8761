import type { z } from 'zod';
import { decode } from '../../imaging/decode.js';
import { InputError, messageOf } from '../../model/errors.js';
import type { Size } from '../../model/geometry.js';
import type { ImageHandle } from '../../model/image.js';
import type { JsonDocument } from '../../model/input/json.js';
import { validated } from '../../model/input/validate.js';

/** Twice as deep as Chrome's HTML parser nests elements. */
const MAX_DEPTH = 1024;

/** For what a program wrote, in which an unknown key is a newer field rather than a typo. */
export function checked<Schema extends z.ZodType>(schema: Schema, document: JsonDocument): z.output<Schema> {
  const { success, data } = schema.safeParse(document.value);
  return success ? data : validated(schema, document);
}

export function checkDepth(depth: number, place: () => string): void {
  if (depth > MAX_DEPTH) throw new InputError(`${place()}: the page is nested more than ${MAX_DEPTH} levels deep`);
}

export function checkedImageSize(image: ImageHandle, place: () => string): Promise<Size> {
  return decode(image).catch((cause: unknown) => {
    throw new InputError(`${place()}: ${messageOf(cause)}`, { cause });
  });
}
