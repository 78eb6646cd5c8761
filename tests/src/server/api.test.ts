import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { failing, modelServer, saying } from '../../support/model-server.js';
import { pythonRun } from '../../support/python-run.js';
import { editFile, readLines, writeFile } from '../../support/scratch.js';
import { lengthen, servedRuns } from '../../support/served-runs.js';

test('lists the folders that are runs, and none before the runs folder exists', async () => {
  const { call, add, runsDir } = await servedRuns();
  expect((await call('/health')).body).toEqual({ status: 'ok' });
  expect((await call('/api/runs')).body).toEqual({ runs: [] });
  add('modal_checkout');
  add('login_error');
  writeFile(runsDir, 'notes/todo.txt', 'not a run');
  expect((await call('/api/runs')).body).toEqual({ runs: ['login_error', 'modal_checkout'] });
});

test('gives a run as it is stored, with null for the reports that it lacks', async () => {
  const { call, add } = await servedRuns();
  const folder = add('login_error');
  expect((await call('/api/runs/login_error')).body).toEqual({
    run_id: 'login_error',
    manifest: JSON.parse(fs.readFileSync(path.join(folder, 'run.json'), 'utf8')),
    total_steps: 1,
    steps: readLines(folder, 'steps.jsonl'),
    compact_observations: readLines(folder, 'compact_observations.jsonl'),
    eval_report: null,
    eval_full_state_report: null,
    eval_vision_full_state_report: null,
    eval_comparison: null,
  });
});

test('pages through steps together with their observations', async () => {
  const { call, add } = await servedRuns();
  lengthen(add('login_error'), 300);
  const { body } = await call('/api/runs/login_error?offset=298&limit=5');
  expect(body.total_steps).toBe(300);
  expect(body.steps.map(({ step }) => step)).toEqual([299, 300]);
  expect(body.compact_observations.map(({ step }) => step)).toEqual([299, 300]);
  expect((await call('/api/runs/login_error?limit=0')).body.steps).toEqual([]);
});

test.each([
  ['CRLF, blank lines and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['no last line break', (text) => text.trimEnd()],
  ['a torn last line', (text) => `${text}{"step":4,"ac`],
])('reads rows written with %s', async (_, edit) => {
  const { call, add } = await servedRuns();
  const folder = add('modal_checkout');
  lengthen(folder, 3);
  const rows = readLines(folder, 'compact_observations.jsonl');
  editFile(folder, 'compact_observations.jsonl', edit);
  expect((await call('/api/runs/modal_checkout')).body.compact_observations).toEqual(rows);
});

test('notices a file that was rewritten in place, and not only appended to', async () => {
  const { call, add } = await servedRuns();
  const folder = add('login_error');
  await call('/api/runs/login_error');
  editFile(folder, 'steps.jsonl', (text) => text.replace('"done"', '"done, and then some"'));
  expect((await call('/api/runs/login_error')).body.steps[0].result.message).toBe('done, and then some');
});

test('serves files, and says when one is unchanged', async () => {
  const { origin, add } = await servedRuns();
  const crop = 'crops/step_001/crop_01.png';
  const bytes = fs.readFileSync(path.join(add('visual_only_change'), crop));
  const url = `${origin}/api/runs/visual_only_change/files/${crop}`;
  const response = await fetch(url);
  expect(response.headers.get('content-type')).toBe('image/png');
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  expect((await fetch(url, { headers: { 'if-none-match': response.headers.get('etag')! } })).status).toBe(304);
});

test('compacts, evaluates and compares a Python run, and stores the results', async () => {
  const { call, post, add } = await servedRuns();
  add('pottery', await pythonRun());
  const [compacted, again] = await Promise.all([post('/api/runs/pottery/compact'), post('/api/runs/pottery/compact')]);
  expect(compacted.body.observations.map(({ route }) => route)).toEqual(['text_only', 'crop_with_context']);
  expect(again.body).toEqual(compacted.body);
  const { report } = (await post('/api/runs/pottery/eval?predictor=&context_mode=full_state')).body;
  expect(report).toMatchObject({ predictor: 'heuristic', context_mode: 'full_state', evaluated_steps: 1 });
  const { run_id, comparison } = (await post('/api/runs/pottery/eval/compare')).body;
  expect((await call('/api/runs/pottery')).body).toMatchObject({
    run_id,
    compact_observations: compacted.body.observations,
    eval_report: comparison.compact,
    eval_full_state_report: report,
    eval_vision_full_state_report: comparison.baseline,
    eval_comparison: comparison,
  });
});

test.each([
  ['GET', '/api/runs/nothing', 404, 'there is no run "nothing"'],
  ['POST', '/api/runs/nothing/compact', 404, 'there is no run "nothing"'],
  ['GET', '/api/runs/login_error/files/steps/none.png', 404, 'the run has no file "steps/none.png"'],
  ['GET', '/api/runs/login_error/files/steps', 404, 'the run has no file "steps"'],
  ['GET', '/api/runs/login_error/compact', 404, 'there is no route GET'],
  ['GET', '/api/runs/login_error?limit=many', 400, 'limit: expected number'],
  ['GET', '/api/runs/login_error?offset=-1', 400, 'offset'],
  ['POST', '/api/runs/login_error/eval?predictor=oracle', 400, 'predictor: unknown value "oracle"'],
  ['POST', '/api/runs/login_error/eval?context_mode=all', 400, 'context_mode: unknown value'],
  ['POST', '/api/runs/login_error/eval/compare?baseline_context_mode=compact', 400, 'baseline_context_mode'],
])('%s %s is %i', async (method, route, status, detail) => {
  const { call } = await servedRuns(['login_error']);
  expect(await call(route, { method })).toEqual({ status, body: { detail: expect.stringContaining(detail) } });
});

test('names the file and line of damage, without the path of the runs folder', async () => {
  const { call, add } = await servedRuns();
  editFile(add('login_error'), 'steps.jsonl', (text) => `${text}{oops}\n`);
  const { status, body } = await call('/api/runs/login_error');
  expect(status).toBe(400);
  expect(body.detail).toMatch(/^login_error.steps.jsonl:2: not valid JSON/);
  expect((await call('/api/runs')).body.runs).toEqual(['login_error']);
});

test.each([
  ['refuses the key', failing(401)],
  ['gives no answer', saying('not an action')],
])('is a 502 when the model %s', async (_, reply) => {
  await modelServer(() => reply);
  const { post, add } = await servedRuns();
  lengthen(add('login_error'), 2);
  expect(await post('/api/runs/login_error/eval?predictor=llm')).toEqual({
    status: 502,
    body: { detail: expect.any(String) },
  });
});

test('drops an evaluation whose client has gone, and goes on to the next request', async () => {
  const client = new AbortController();
  await modelServer(() => new Promise(() => client.abort()));
  const { call, post, add } = await servedRuns();
  lengthen(add('login_error'), 2);
  const abandoned = call('/api/runs/login_error/eval?predictor=llm', { method: 'POST', signal: client.signal });
  await expect(abandoned).rejects.toThrow('aborted');
  expect((await post('/api/runs/login_error/eval?context_mode=full_state')).status).toBe(200);
  expect((await call('/api/runs/login_error')).body.eval_report).toBeNull();
});
