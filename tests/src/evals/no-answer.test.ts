import { expect, test } from 'vitest';
import { compareRun, evaluateRun, scoreRun } from '../../../src/evals/evaluate-run.js';
import { contentsOf } from '../../support/folder-contents.js';
import { choosing, failing, modelServer, saying } from '../../support/model-server.js';
import { editFile } from '../../support/scratch.js';
import { servedRuns } from '../../support/served-runs.js';
import { wizardRun } from '../../support/wizard-run.js';

const LLM = { predictor: 'llm', concurrency: 1 } as const;
const reportsIn = (folder) => Object.entries(contentsOf(folder)).filter(([name]) => /^eval_\w+\.\w+$/.test(name));

async function evaluatedRun(options = {}) {
  const folder = await wizardRun(options);
  await compareRun(folder);
  expect(reportsIn(folder)).toHaveLength(4);
  return { folder, reports: reportsIn(folder) };
}

test.each([
  [failing(429), '"429 no"'],
  [saying('{'), 'malformed: "{" \\(billed: \\d00 input and \\d+ output tokens\\)'],
])('with no answer there is no score, and the reports stay', async (reply, reason) => {
  const { folder, reports } = await evaluatedRun();
  await modelServer(() => reply);
  for (const evaluate of [scoreRun, evaluateRun, compareRun])
    await expect(evaluate(folder, LLM)).rejects.toThrow(new RegExp(`the model answered no step: .*${reason}$`));
  expect(reportsIn(folder)).toEqual(reports);
});

test.each([
  ['one side has no answer', (index) => index % 2 === 0],
  ['the sides have answers to different steps', (index) => index === 0 || index === 3],
])('nor is there a comparison if %s', async (_case, isAnswered) => {
  const { folder, reports } = await evaluatedRun();
  await modelServer((_request, index) => (isAnswered(index) ? choosing({ type: 'wait' }) : failing(400)));
  await expect(compareRun(folder, LLM)).rejects.toThrow('the model answered no step in both contexts');
  expect(reportsIn(folder)).toEqual(reports);
});

test.each(['eval', 'eval/compare'])('the route %s answers 502, and the reports stay', async (route) => {
  const { runsDir, post } = await servedRuns();
  const { folder, reports } = await evaluatedRun({ runsDir, runId: 'shop' });
  await modelServer(() => failing(500));
  expect(await post(`/api/runs/shop/${route}?predictor=llm`)).toEqual({
    status: 502,
    body: { detail: 'shop: the model answered no step: the request failed: "500 no"' },
  });
  expect(reportsIn(folder)).toEqual(reports);
});

test('the viewer shows no score for a stored report that has no answer', async () => {
  const { runsDir, call } = await servedRuns();
  const { folder } = await evaluatedRun({ runsDir, runId: 'shop' });
  editFile(folder, 'eval_report.json', (text) => text.replaceAll('"error": null', '"error": "429"'));
  const { body } = await call('/_viewer/runs');
  expect(Object.keys(body[0].evals)).toEqual(['vision_full_state']);
});
