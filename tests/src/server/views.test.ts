import { expect, test } from 'vitest';
import { createRun } from '../../../sinks/index.js';
import { choosing, modelServer } from '../../support/model-server.js';
import { countingSteps } from '../../support/saved-steps.js';
import { servedRuns } from '../../support/served-runs.js';
import { wizardRun } from '../../support/wizard-run.js';

test('a score is paired only with a baseline that was scored in the same way', async () => {
  await modelServer(() => choosing({ type: 'click', target: 'Pay' }));
  const { runsDir, call, post } = await servedRuns();
  await wizardRun({ runsDir, runId: 'shop' });
  async function after(route: string) {
    await post(`/api/runs/shop/${route}`);
    const [{ evals, comparison }] = (await call('/_viewer/runs')).body;
    return [...Object.keys(evals), comparison !== undefined];
  }
  expect(await after('eval/compare')).toEqual(['compact', 'vision_full_state', true]);
  expect(await after('eval/compare?baseline_context_mode=full_state')).toEqual(['compact', 'full_state', true]);
  expect(await after('eval?predictor=llm')).toEqual(['compact', false]);
  expect(await after('eval?predictor=llm&context_mode=full_state')).toEqual(['compact', 'full_state', false]);
});

test('gives the reasons of any step, also of one that was recorded after the last were asked for', async () => {
  const { runsDir, call } = await servedRuns();
  const run = await createRun({ runsDir, runId: 'live', startUrl: 'http://shop.test/' });
  const firstReason = async (step: number) => (await call(`/_viewer/runs/live/steps/${step}/reasons`)).body[0].lines[0];
  for (const step of countingSteps(3, { images: false })) {
    await run.addTransition({ ...step, times: { started: 0, acted: step.step, settled: 9 } });
    await run.flush();
    expect(await firstReason(step.step)).toContain(`the action took ${step.step} ms`);
  }
  expect(await firstReason(1)).toContain('the action took 1 ms');
  expect((await call('/_viewer/runs/live/steps/4/reasons')).status).toBe(404);
  await run.close();
});
