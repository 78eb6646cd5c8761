import { z } from 'zod';
import type { Usage } from '../../model/eval.js';
import { quoted } from '../../model/text.js';
import { NoAnswer } from './errors.js';

export const MAX_QUOTE_CHARS = 200;

/** As much of a reply as we read. Servers that only imitate the API leave out all sorts of fields. */
export const Reply = z.object({
  status: z.string().nullish(),
  error: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish().catch(null),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(
    z.object({
      content: z
        .array(z.object({ type: z.string(), text: z.string().nullish(), refusal: z.string().nullish() }))
        .nullish(),
    }),
  ),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      input_tokens_details: z
        .object({ cached_tokens: z.number().nullish(), cache_write_tokens: z.number().nullish() })
        .nullish(),
    })
    .nullish()
    .catch(null),
});
type Reply = z.infer<typeof Reply>;

export function usageIn({ usage }: Reply): Usage | null {
  if (!usage) return null;
  const { input_tokens, output_tokens, input_tokens_details: details } = usage;
  const written = details?.cache_write_tokens;
  return {
    input_tokens,
    cached_input_tokens: details?.cached_tokens ?? 0,
    ...(written ? { cache_write_tokens: written } : {}),
    output_tokens,
  };
}

/** Throws `NoAnswer` if the model refused or was cut off. */
export function textIn(reply: Reply): string {
  const failure = (what: string, said: string | null | undefined): NoAnswer =>
    new NoAnswer(`${what}: ${quoted(said ?? '', MAX_QUOTE_CHARS)}`, usageIn(reply));
  const parts = reply.output.flatMap(({ content }) => content ?? []);
  const refusal = parts.find(({ type }) => type === 'refusal');
  if (refusal) throw failure('the model refused', refusal.refusal);
  if (reply.status === 'incomplete') throw failure('the reply was cut off', reply.incomplete_details?.reason);
  return parts.findLast(({ type }) => type === 'output_text')?.text ?? '';
}

/** Where the schema is not enforced, a model may put a code fence or a sentence around its answer. */
export function answerIn<Answer>(text: string, schema: z.ZodType<Answer>): Answer | undefined {
  try {
    const json = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
    return schema.parse(withNulls(schema, JSON.parse(json)));
  } catch {
    return undefined;
  }
}

/** It also leaves out the keys that a strict schema would make it give as null. */
function withNulls(schema: z.ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodNullable) return withNulls(schema.unwrap() as z.ZodType, value);
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.map((item) => withNulls(schema.element as z.ZodType, item));
  if (!(schema instanceof z.ZodObject) || typeof value !== 'object' || value === null) return value ?? null;
  const given = value as Record<string, unknown>;
  return Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, withNulls(field, given[key])]));
}
