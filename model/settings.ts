import { z } from 'zod';

export const DEFAULT_MODEL = 'gpt-4.1-mini';

/** What decides an observation besides the evidence. A run stores them, and they are its defaults in replay. */
export const Settings = z.looseObject({
  /** The model whose image prices are used. */
  model: z.string().default(DEFAULT_MODEL),
  /** The budget for an observation's text; 0 for none. */
  max_tokens: z.number().int().min(0).default(2000),
  ocr: z.boolean().default(true),
});
export type Settings = z.infer<typeof Settings>;
