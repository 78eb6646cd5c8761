import type OpenAI from 'openai';
import { z } from 'zod';
import { InputError, messageOf } from '../../model/errors.js';
import type { Usage } from '../../model/eval.js';
import { DEFAULT_MODEL } from '../../model/settings.js';
import { quoted } from '../../model/text.js';
import type { OpenAiPart } from '../../sinks/history/index.js';
import { ModelUnavailable, NoAnswer } from './errors.js';

const REQUEST_TIMEOUT_MS = 120_000;
const LONGEST_QUOTE = 200;
/** These say that the key, the model or the address is wrong, whatever is asked. */
const HOPELESS_STATUSES = [401, 403, 404];

export interface Question<Answer> {
  /** Our own words only. Whatever comes from a page belongs in `content`. */
  instructions: string;
  content: OpenAiPart[];
  schema: z.ZodType<Answer>;
}

export interface Answered<Answer> {
  answer: Answer;
  usage: Usage | null;
}

/** As much of a reply as we read. Servers that only imitate the API leave out all sorts of fields. */
const Reply = z.object({
  status: z.string().nullish(),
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
      input_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
});

/** A model behind OpenAI's Responses API, set by OPENAI_API_KEY, OPENAI_MODEL and OPENAI_BASE_URL. */
export class ChatModel {
  readonly name: string;
  readonly baseUrl: string | undefined = process.env.OPENAI_BASE_URL?.trim() || undefined;
  readonly #apiKey: string;
  #client: OpenAI | undefined;

  constructor(name?: string) {
    this.name = name ?? (process.env.OPENAI_MODEL || DEFAULT_MODEL);
    this.#apiKey = process.env.OPENAI_API_KEY?.trim() ?? '';
    if (!this.#apiKey) throw new InputError('asking a model needs OPENAI_API_KEY, in the environment or in .env');
    if (this.baseUrl && !(/^https?:\/\//i.test(this.baseUrl) && URL.canParse(this.baseUrl)))
      throw new InputError('OPENAI_BASE_URL must be an http or https URL, such as http://localhost:8000/v1');
  }

  /** Rejects with `NoAnswer` or `ModelUnavailable`. The client has by then retried what is worth retrying. */
  async ask<Answer>(
    { instructions, content, schema }: Question<Answer>,
    signal?: AbortSignal,
  ): Promise<Answered<Answer>> {
    const [{ OpenAI }, { zodTextFormat }] = await Promise.all([import('openai'), import('openai/helpers/zod')]);
    this.#client ??= new OpenAI({ apiKey: this.#apiKey, baseURL: this.baseUrl, timeout: REQUEST_TIMEOUT_MS });
    const request = {
      model: this.name,
      instructions,
      input: [{ role: 'user' as const, content }],
      text: { format: zodTextFormat(schema, 'next_action') },
      store: false,
    };
    // `responses.parse` would throw away the usage of a malformed reply. The client leaves a listener on each signal.
    const reply = await this.#client.responses
      .create(request, { signal: signal && AbortSignal.any([signal]) })
      .catch((error: unknown) => {
        signal?.throwIfAborted();
        const isUnreachable =
          error instanceof OpenAI.APIConnectionError && !(error instanceof OpenAI.APIConnectionTimeoutError);
        const isHopeless = error instanceof OpenAI.APIError && HOPELESS_STATUSES.includes(error.status);
        const said = quoted(messageOf(error).replaceAll(this.#apiKey, '…'), LONGEST_QUOTE);
        if (isUnreachable) throw new ModelUnavailable(`cannot reach ${new URL(this.#client?.baseURL ?? '').origin}`);
        throw isHopeless
          ? new ModelUnavailable(`the model's server answered ${said}`)
          : new NoAnswer(`the request failed: ${said}`);
      });
    return answerIn(reply, schema);
  }
}

function answerIn<Answer>(body: unknown, schema: z.ZodType<Answer>): Answered<Answer> {
  const { data: reply } = Reply.safeParse(body);
  if (!reply) throw new NoAnswer('the reply is not from a Responses API');
  const usage = reply.usage
    ? {
        input_tokens: reply.usage.input_tokens,
        cached_input_tokens: reply.usage.input_tokens_details?.cached_tokens ?? 0,
        output_tokens: reply.usage.output_tokens,
      }
    : null;
  const parts = reply.output.flatMap(({ content }) => content ?? []);
  const refusal = parts.find(({ type }) => type === 'refusal');
  if (refusal) throw new NoAnswer(`the model refused: ${quoted(refusal.refusal ?? '', LONGEST_QUOTE)}`, usage);
  if (reply.status === 'incomplete')
    throw new NoAnswer(
      `the reply was cut off: ${quoted(reply.incomplete_details?.reason ?? '', LONGEST_QUOTE)}`,
      usage,
    );
  const text = parts.findLast(({ type }) => type === 'output_text')?.text ?? '';
  try {
    return { answer: schema.parse(JSON.parse(text)), usage };
  } catch {
    throw new NoAnswer(`the reply is malformed: ${quoted(text, LONGEST_QUOTE)}`, usage);
  }
}
