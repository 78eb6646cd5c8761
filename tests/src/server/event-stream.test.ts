import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { linesOf } from '../../../model/input/decode.js';
import { readLines } from '../../support/scratch.js';
import { jsonLines, lengthen, servedRuns } from '../../support/served-runs.js';

async function followed(steps: number, headers = {}) {
  const server = await servedRuns();
  const folder = server.add('login_error');
  lengthen(folder, steps);
  const response = await fetch(`${server.origin}/api/runs/login_error/events`, { headers });
  const lines = linesOf(response.body as any, 'events');
  async function next() {
    const fields: any = {};
    while (!(fields.data && (fields.id || fields.event === 'damage'))) {
      const [, name, value] = /^(\w*): ?(.*)/.exec((await lines.next()).value.text)!;
      fields[name!] = value;
    }
    return { event: fields.event, id: fields.id, data: JSON.parse(fields.data) };
  }
  const file = path.join(folder, 'compact_observations.jsonl');
  return { ...server, next, file, row: readLines(file)[0] };
}

test('sends the stored observations, and then each new one once its line is whole', async () => {
  const { next, file, row, call } = await followed(1);
  expect(await next()).toEqual({ event: 'observation', id: '1', data: row });
  const line = jsonLines([{ ...row, step: 2 }]);
  fs.appendFileSync(file, line.slice(0, 40));
  // A request makes the server read the half-written line.
  expect((await call('/api/runs/login_error')).status).toBe(200);
  fs.appendFileSync(file, line.slice(40));
  expect(await next()).toEqual({ event: 'observation', id: '2', data: { ...row, step: 2 } });
});

test('resumes after the last id', async () => {
  const { next } = await followed(4, { 'Last-Event-ID': '2' });
  expect([(await next()).id, (await next()).id]).toEqual(['3', '4']);
});

test('starts again when the observations are replaced', async () => {
  const { next, file, row } = await followed(1);
  await next();
  fs.writeFileSync(`${file}.new`, jsonLines([{ ...row, llm_observation: 'told again' }]));
  fs.renameSync(`${file}.new`, file);
  expect(await next()).toMatchObject({ event: 'reset', id: '0' });
  expect(await next()).toMatchObject({ id: '1', data: { llm_observation: 'told again' } });
});

test('reports damage', async () => {
  const { next, file } = await followed(1);
  await next();
  fs.appendFileSync(file, 'oops\n');
  expect(await next()).toMatchObject({ event: 'damage', data: { detail: expect.stringContaining('.jsonl:2') } });
});

test('refuses a last id that is no step', async () => {
  const { call } = await servedRuns(['login_error']);
  expect((await call('/api/runs/login_error/events', { headers: { 'Last-Event-ID': 'x' } })).status).toBe(400);
});
