import type { Content } from '../../sinks/history/index.js';
import type { SessionOptions } from '../session-options.js';
import type { BrowserTools, InputSchema } from './browser-tools.js';
import { Conversation } from './conversation.js';
import { toolSchemas } from './definitions.js';

/** Standard Schema, through which the SDK takes a JSON Schema with no import of its own. */
interface StandardSchema {
  '~standard': {
    version: 1;
    vendor: string;
    validate(value: unknown): { value: unknown };
    jsonSchema: Record<'input' | 'output', () => InputSchema>;
  };
}

type Output = { content: Content[]; isError: boolean };
type ModelPart = { type: 'text'; text: string } | { type: 'image-data'; data: string; mediaType: string };
type ModelOutput =
  { type: 'text'; value: string } | { type: 'error-text'; value: string } | { type: 'content'; value: ModelPart[] };

interface AiSdkTool {
  description: string;
  inputSchema: StandardSchema;
  strict: false;
  execute(input: unknown, call: { toolCallId: string; abortSignal?: AbortSignal }): Promise<Output>;
  toModelOutput(result: { output: Output }): ModelOutput;
}

export type AiSdkTools = BrowserTools<Record<'open' | 'act' | 'observe' | 'screenshot' | 'close', AiSdkTool>>;

/** The tools for the AI SDK, from version 6. It carries out their calls itself. */
export function aiSdkTools(options: SessionOptions = {}): AiSdkTools {
  const conversation = new Conversation(options, {
    idOf: (part) => part.type === 'tool-result' && part.toolCallId,
    withContent: (part, content) => ({
      ...part,
      output: modelOutput({ content, isError: (part.output as ModelOutput).type === 'error-text' }),
    }),
  });
  const tools = toolSchemas(options).map(({ name, description, schema }): [string, AiSdkTool] => [
    name,
    {
      description,
      inputSchema: standard(schema),
      strict: false,
      async execute(input, { toolCallId, abortSignal }) {
        const { content, isError = false } = await conversation.call(toolCallId, name, input, abortSignal);
        return { content, isError };
      },
      toModelOutput: ({ output }) => modelOutput(output),
    },
  ]);
  return {
    tools: Object.fromEntries(tools) as AiSdkTools['tools'],
    prune: conversation.prune,
    close: conversation.close,
  };
}

/** The call checks its arguments, so that a wrong one is answered alike in every SDK. */
function standard(schema: InputSchema): StandardSchema {
  // The SDK edits the schema that it is given.
  const copy = (): InputSchema => structuredClone(schema);
  const jsonSchema = { input: copy, output: copy };
  return { '~standard': { version: 1, vendor: 'browserdelta', validate: (value) => ({ value }), jsonSchema } };
}

/** Plain text where that will do, since some providers send a list of parts as its JSON. */
function modelOutput({ content, isError }: Output): ModelOutput {
  const texts = content.flatMap((part) => ('text' in part ? part.text : []));
  if (texts.length === content.length) return { type: isError ? 'error-text' : 'text', value: texts.join('\n') };
  return {
    type: 'content',
    value: content.map((part) =>
      'text' in part ? { type: 'text', ...part } : { type: 'image-data', data: part.base64, mediaType: part.mediaType },
    ),
  };
}
