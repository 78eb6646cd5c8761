import { z } from 'zod';

/** A PNG or JPEG that is read and decoded only when its pixels are needed: an absolute path, or the bytes in base64. */
export const ImageHandle = z.union([z.object({ path: z.string() }), z.object({ base64: z.string() })]);
export type ImageHandle = z.infer<typeof ImageHandle>;
