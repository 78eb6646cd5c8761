import { Hono } from 'hono';
import { z } from 'zod';
import { BaselineMode, ContextMode, PredictorName } from '../../model/eval.js';
import { validatedArgument } from '../../model/input/validate.js';
import { quoted } from '../../model/text.js';
import { storedForm } from '../../sinks/run-folder/files.js';
import { Count, queryOf } from './arguments.js';
import { notFound } from './errors.js';
import { observationsAfter, streamChanges } from './event-stream.js';
import { runRecord } from './run-record.js';
import { fileInside } from './runs/confined.js';
import type { RunsFolder } from './runs/runs-folder.js';
import { inertTypeOf, sendFile } from './send-file.js';

const Predictor = PredictorName.default('heuristic');

/** The public API, below /api/runs. */
export function apiRoutes(runs: RunsFolder, onWarning: (message: string) => void): Hono {
  const api = new Hono();

  api.get('/', async (context) => context.json({ runs: (await runs.all()).map(({ id }) => id) }));

  api.get('/:id', async (context) => {
    const page = queryOf(context, { offset: Count.default(0), limit: Count.optional() });
    return context.json(await runRecord(await runs.run(context.req.param('id')), page));
  });

  api.get('/:id/files/:path{.+}', async (context) => {
    const { id, path } = context.req.param();
    const file = await fileInside((await runs.run(id)).folder, path);
    if (!file) throw notFound(`the run has no file ${quoted(path, 200)}`);
    return sendFile(context, file, inertTypeOf(file));
  });

  api.get('/:id/events', async (context) => {
    const given = { 'Last-Event-ID': context.req.header('last-event-id') || 0 };
    const after = validatedArgument(z.object({ 'Last-Event-ID': Count }), given, 'headers')['Last-Event-ID'];
    const run = await runs.run(context.req.param('id'));
    return streamChanges(
      context,
      run,
      observationsAfter(after, run, (damage) => runs.withoutLocation(damage)),
    );
  });

  api.post('/:id/compact', async (context) => {
    const run = await runs.run(context.req.param('id'));
    const [{ compactRun }, { defaultChain }] = await Promise.all([
      import('../compact-run.js'),
      import('../../operators/built-in.js'),
    ]);
    const observations: object[] = [];
    await run.rewrite((folder) =>
      compactRun(folder, {
        through: defaultChain(),
        onObservation: async (observation) => observations.push(storedForm(observation)),
        onWarning,
        signal: context.req.raw.signal,
      }),
    );
    return context.json({ run_id: run.id, observations });
  });

  api.post('/:id/eval', async (context) => {
    const query = queryOf(context, { predictor: Predictor, context_mode: ContextMode.default('compact') });
    const run = await runs.run(context.req.param('id'));
    const { evaluateRun } = await import('../evals/evaluate-run.js');
    const { signal } = context.req.raw;
    const options = { predictor: query.predictor, contextMode: query.context_mode, onWarning, signal };
    const report = await run.rewrite((folder) => evaluateRun(folder, options));
    return context.json({ run_id: run.id, report });
  });

  api.post('/:id/eval/compare', async (context) => {
    const query = queryOf(context, { predictor: Predictor, baseline_context_mode: BaselineMode.optional() });
    const run = await runs.run(context.req.param('id'));
    const { compareRun } = await import('../evals/evaluate-run.js');
    const { signal } = context.req.raw;
    const options = { predictor: query.predictor, baselineContext: query.baseline_context_mode, onWarning, signal };
    const comparison = await run.rewrite((folder) => compareRun(folder, options));
    return context.json({ run_id: run.id, comparison });
  });

  return api;
}
