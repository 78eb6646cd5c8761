import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Observation } from '../../../model/observation.js';
import { countTokens } from '../../../model/tokens.js';
import { ROOT, startBdFlow } from '../../support/bd-flow.js';
import { readLines } from '../../support/scratch.js';
import { childrenOf, eventually, isRunning, shell } from '../../support/shell.js';
import { NO_CHANGE, refBefore } from '../../support/told.js';

vi.setConfig({ testTimeout: 180_000 });

const PAGE = 'demo_pages/local_checkout.html';

test('the official client works a page, with the settings in the docs', async () => {
  const { cwd, env } = shell();
  const numbers = Array.from({ length: 1000 }, (_, n) => `#${n}`);
  const orders = `<table>${numbers.map((n) => `<tr><td>${n}<td>Kim Lee<td>3 kettles and a pan<td>2026-12-01`).join('')}</table>`;
  const site = http.createServer(({ url }, response) =>
    url === '/broken'
      ? response.destroy()
      : response
          .setHeader('content-type', 'text/html')
          .end(url === '/orders' ? orders : fs.readFileSync(path.join(ROOT, PAGE))),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const url = `http://127.0.0.1:${(site.address() as any).port}`;
  const [settings] = /(?<=```json\n).*?(?=```)/s.exec(fs.readFileSync(path.join(ROOT, 'docs/mcp.md'), 'utf8')) ?? [''];
  const server = JSON.parse(settings.replace('http://localhost:3000', url)).mcpServers.browserdelta;
  // As after an install into a project, which puts nothing on the PATH.
  fs.mkdirSync(path.join(cwd, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/browserdelta'));
  const PATH = path.dirname(process.execPath);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, cwd, env: { ...process.env, ...env, PATH } }));
  onTestFinished(() => client.close());
  const call = async (name: string, args = {}) => {
    const { content, isError = false, structuredContent } = await client.callTool({ name, arguments: args });
    expect(structuredContent).toBeUndefined();
    const images = content.filter((part) => part.type === 'image').map(({ data }) => Buffer.from(data, 'base64'));
    const widths = images.map((png) => png.readUInt32BE(16));
    return { isError, widths, text: content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n') };
  };
  const failure = (words: RegExp) => ({ isError: true, widths: [], text: expect.stringMatching(words) });

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['open', 'act', 'observe', 'screenshot', 'close']);
  expect(tools[1]?.inputSchema).toMatchObject({ required: ['type'], properties: { key: { type: 'string' } } });
  expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(1600);

  expect(await call('observe')).toEqual(failure(/call open/));
  expect(await call('open', { url: `${url}/broken` })).toEqual(failure(/cannot open.*call open again/s));
  expect(await call('open', { url: PAGE })).toEqual(failure(/local files .* --allow-files/));
  const email = refBefore((await call('open', { url })).text, 'Email');
  const typed = await call('act', { type: 'type', target: email, text: 'kim@example.com' });
  expect(typed).toEqual({ isError: false, widths: [], text: expect.stringContaining('"kim@example.com"') });
  const chart = await call('act', { type: 'click', target: 'Refresh chart' });
  expect(chart).toMatchObject({ text: expect.stringContaining('image 1:'), widths: [expect.any(Number)] });
  expect(chart.widths[0]).toBeLessThan(1280);
  expect((await call('observe')).text).toBe(NO_CHANGE);
  expect((await call('observe', { find: 'Subtotal' })).text).toContain('$53.50');
  const plan = [
    { type: 'type', target: 'Email', text: 'kim@example.com' },
    { type: 'observe', find: 'Subtotal' },
  ];
  expect((await call('open', { next: plan })).text).toMatch(/^page "Checkout.*action 3 saw.*\$53\.50/s);
  expect((await call('screenshot')).widths).toEqual([1280]);
  const annotated = await call('screenshot', { annotate: true });
  expect(annotated).toMatchObject({ widths: [1280], text: expect.stringContaining(`${email} textbox "Email" point=`) });

  // What a model held to a strict schema sends for the arguments that it does not mean.
  const blanks = {
    target: '',
    text: '',
    key: '',
    url: '',
    amount: null,
    point: { x: null, y: null },
    to: '',
    files: [],
  };
  for (const action of [{ type: 'scroll' }, { type: 'press', key: 'Shift' }, { type: 'click', point: { x: 1, y: 1 } }])
    expect(await call('act', { ...blanks, ...action })).toMatchObject({ isError: false });
  expect((await call('act', { ...blanks, type: 'type', target: email })).text).toContain('kim@example.com');
  expect(await call('observe', { find: '', selector: '', region: '', depth: null })).toMatchObject({ isError: false });
  expect((await call('screenshot', { selector: '', fullPage: null })).widths).toEqual([1280]);

  const fill = { type: 'type', target: email, text: 'lee@example.com' };
  const next = [
    { ...blanks, type: 'wait', text: 'Subtotal' },
    { type: 'press', key: 'End' },
  ];
  expect(await call('act', { ...fill, next })).toMatchObject({ isError: false, text: expect.stringContaining('lee@') });
  expect(await call('act', { type: 'scroll', next: [] })).toMatchObject({ isError: false });
  expect(await call('act', { type: 'click', target: 'Nothing', next })).toEqual(failure(/action 1 of 3/));
  expect(await call('act', { ...fill, next: [{ type: 'click', ref: email }] })).toEqual(failure(/next.*ref/));

  expect(await call('act', { type: 'click', target: 'e9999' })).toEqual(failure(/no e9999.*call observe/s));
  expect(await call('act', { type: 'click' })).toEqual(failure(/needs target or point/));
  expect(await call('act', { type: 'click', ref: email })).toEqual(failure(/ref/));
  expect(await call('screenshot', { selector: '#none' })).toEqual(failure(/call observe/));

  // Anthropic's API would refuse the error with its image, so that comes next.
  const unmet = await call('act', { type: 'click', target: 'Refresh chart', expect: { url: '/elsewhere' } });
  expect(unmet).toEqual(failure(/image 1:.*come with the next result/s));
  expect(await call('observe')).toMatchObject({
    widths: [expect.any(Number)],
    text: expect.stringMatching(`^${NO_CHANGE}\n\\(image of step \\d+\\)$`),
  });

  const together = await Promise.all([call('act', fill), call('act', { ...fill, text: 'last' }), call('close')]);
  expect(together).toMatchObject([
    { isError: false, widths: [] },
    { isError: false, text: expect.stringContaining('"last"') },
    { text: 'closed' },
  ]);
  expect(await call('act', { type: 'reload' })).toEqual(failure(/call open/));
  expect((await call('open', { url })).text).toContain('"Email" required');

  await call('open', { url: `${url}/orders` });
  const parts: string[] = [];
  for (let offset = 0; offset !== undefined; offset = JSON.parse(parts.at(-1)!).next_offset)
    parts.push((await call('observe', { rows: true, offset })).text);
  expect(parts.flatMap((part) => JSON.parse(part).rows.map(([n]) => n))).toEqual(numbers);
  expect(parts).toHaveLength(3);
  for (const part of parts) expect(countTokens(part)).toBeLessThanOrEqual(8000);
  expect(JSON.parse((await call('observe', { rows: true, maxTokens: 0 })).text).rows).toHaveLength(1000);
  await call('close');
});

test('only the protocol reaches stdout, a cancelled wait ends, and leaving writes the run and ends the browser', async () => {
  const { cwd, env, write } = shell();
  write('loud.mjs', "export default () => (steps) => { console.log('chatter'); return steps; };");
  const through = './loud.mjs,dom-diff,connected-components,route,compact';
  const child = startBdFlow(
    ['mcp', '--structured', '--allow-files', 'demo_pages', '--run-id', 'served', '--through', through],
    { cwd, env },
  );
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = async (id: number, method: string, params) => {
    send({ id, method, params });
    return JSON.parse((await replies.next()).value);
  };
  const clientInfo = { name: 'test', version: '1' };
  await request(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const { result } = await request(2, 'tools/call', { name: 'open', arguments: { url: PAGE } });
  expect(result.content[0].text).toContain('"Checkout"');
  expect(Observation.parse(result.structuredContent).llm_observation).toBe(result.content[0].text);

  send({ id: 3, method: 'tools/call', params: { name: 'act', arguments: { type: 'wait', amount: 600_000 } } });
  // The server reads in order, so by this answer the wait has begun.
  await request(4, 'ping', {});
  send({ method: 'notifications/cancelled', params: { requestId: 3 } });
  const next = await request(5, 'tools/call', { name: 'observe', arguments: {} });
  expect(next.result.content.map(({ text }) => text)).toEqual(['failed: the call was cancelled', NO_CHANGE]);
  expect(next.result.structuredContent).toMatchObject({ step: 3, earlier: [{ step: 2, action_result: 'failed' }] });

  const browser = await childrenOf(child.pid as number);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
  await eventually(() => expect(browser.filter(isRunning)).toEqual([]));
  expect(readLines(cwd, 'runs/served/compact_observations.jsonl')).toHaveLength(3);
});
