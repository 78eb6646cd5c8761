import { expect, test } from 'vitest';
import { structuredContentOf } from '../../../src/mcp/structured.js';
import { aiSdkTools, anthropicTools, openAiTools } from '../../../src/tools/index.js';

const call = (name: string, json: string) => ({ type: 'function_call', call_id: name + json, name, arguments: json });

test('a wrong call is answered with its cause, and a call to another tool is left to its owner', async () => {
  const calls = [call('act', '{"type":'), call('act', '{"type":"fly"}'), call('weather', '{}'), call('observe', '')];
  const answers = await openAiTools().run(calls);
  expect(answers.map(({ output }: any) => output[0].text)).toEqual([
    expect.stringContaining('the arguments are not JSON'),
    expect.stringMatching(/^wrong arguments for act:.*"click".*at type/s),
    'no page is open: call open with a URL',
  ]);
});

test("prune leaves other tools' results and the transcript itself alone", async () => {
  const result = Object.freeze({ type: 'tool_result', tool_use_id: 'other', content: 'sunny' });
  const messages = Object.freeze([
    { role: 'user', content: 'Hello' },
    Object.freeze({ role: 'user', content: [result] }),
  ]);
  expect(await anthropicTools().prune(messages)).toEqual(messages);
  await expect(anthropicTools().prune({ messages } as any)).rejects.toThrow('prune needs the list of messages');
});

test('bad options are refused at once, and an aborted signal starts no browser', async () => {
  expect(() => openAiTools({ maxTokens: -1 })).toThrow('max_tokens');
  const { run } = anthropicTools({ signal: AbortSignal.abort(new Error('time is up')) });
  expect(await run([{ type: 'tool_use', id: '1', name: 'open', input: {} } as any])).toEqual([
    { type: 'tool_result', tool_use_id: '1', content: [{ type: 'text', text: 'time is up' }], is_error: true },
  ]);
});

test.each([aiSdkTools, anthropicTools, openAiTools])('%o tells the names of the secrets, and no value', (toolsOf) => {
  const told = JSON.stringify(
    toolsOf({ namedSecrets: { PIN: { value: 'zq81x7', origins: ['https://a.test'] } } }).tools,
  );
  expect(told).toContain('{{PIN}} (on https://a.test)');
  expect(told).not.toContain('zq81x7');
});

test('structured content keeps cancelled steps, and leaves out what would close the connection', () => {
  const observation = (step: number, patch = ''): any => ({ step, patch, images: [{ path: 'a.png', image: 'bytes' }] });
  const images = [{ path: 'a.png' }];
  expect(structuredContentOf({ content: [], observations: [observation(1), observation(2, 'x'.repeat(9e6))] })).toEqual(
    {
      step: 2,
      images,
      earlier: [{ step: 1, patch: '', images }],
      left_out: ['patch'],
    },
  );
});
