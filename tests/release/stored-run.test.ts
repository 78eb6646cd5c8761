// Release 0.1.0 recorded this run, in format 1. It stands for the runs that users have, so it is never recorded again.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf as imageBytes } from '../../imaging/bytes.js';
import { loadRun, scoreRun } from '../../src/testing/index.js';
import { bdFlow, ROOT } from '../support/bd-flow.js';
import { readLines } from '../support/scratch.js';
import { servedRuns } from '../support/served-runs.js';

const RUN = path.join(ROOT, 'fixtures/release-0.1.0/run');
const SIDES = ['before', 'after'] as const;
const rows = readLines(RUN, 'steps.jsonl');
const observations = readLines(RUN, 'compact_observations.jsonl');
const files = (fs.readdirSync(RUN, { recursive: true }) as string[])
  .filter((name) => path.extname(name))
  .map((name) => name.replaceAll(path.sep, '/'))
  .sort();
const bytesOf = (pointer: string, folder = RUN) => fs.readFileSync(path.join(folder, pointer));

test('the run is the one that the release wrote', () => {
  const hash = files.reduce((hash, name) => hash.update(name).update(bytesOf(name)), createHash('sha256'));
  expect(hash.digest('hex')).toBe('0112cf0a261b94ab05961af2c935218f1626ef4d7d22a06e22ebac910b990b1c');
});

test('the library reads every step, state and screenshot', async () => {
  const steps = await loadRun(RUN);
  expect(steps).toHaveLength(8);
  for (const [at, { before, after, ...row }] of rows.entries()) {
    expect(steps[at]).toMatchObject(row);
    for (const side of SIDES) {
      const { state, screenshot } = { before, after }[side];
      // The flat lists are for other readers.
      const {
        text,
        interactive,
        console_errors,
        network_errors,
        screenshot: _,
        metadata,
        ...page
      } = JSON.parse(String(bytesOf(state)));
      expect(steps[at]![side].state).toMatchObject(page);
      const { image } = steps[at]![side];
      expect(image && (await imageBytes(image)).toString('base64')).toBe(
        screenshot ? bytesOf(screenshot).toString('base64') : undefined,
      );
    }
  }
  expect(await scoreRun(RUN)).toMatchObject({ evaluated_steps: 6, error_steps: 0, goal: 'Send an order for Zoë.' });
});

test('compact tells every step again, and loses nothing that was shown', async () => {
  const folder = (await servedRuns()).add('old', RUN);
  expect(await bdFlow(['compact', folder])).toMatchObject({ status: 0 });
  const again = readLines(folder, 'compact_observations.jsonl');
  const facts = ({ step, kind, action, action_result, page }) => ({ step, kind, action, action_result, page });
  expect(again).toMatchObject(observations.map(facts));
  const words = ['Parcels', 'Draw chart', 'Zoë', '[secret]', 'canvas', 'Cancel order', 'Send the order?', 'Zürich'];
  expect(again.map((row) => row.llm_observation)).toEqual(words.map((word) => expect.stringContaining(word)));
  expect(bytesOf(again[4].crop_paths[0], folder).toString('latin1', 1, 4)).toBe('PNG');

  // Where the wording has improved since, the release's own is kept beside it.
  const shown = fs.existsSync(path.join(folder, 'live')) ? readLines(folder, 'live/compact_observations.jsonl') : again;
  expect(shown.map((row) => row.llm_observation)).toEqual(observations.map((row) => row.llm_observation));
  expect(bytesOf(shown[4].crop_paths[0], folder)).toEqual(bytesOf(observations[4].crop_paths[0]));
});

test('the server gives every row and file, and the viewer every step', async () => {
  const { add, call, origin } = await servedRuns();
  add('old', RUN);
  const { body } = await call('/api/runs/old');
  expect(body).toMatchObject({ manifest: { format_version: 1 }, steps: rows, compact_observations: observations });
  for (const name of files) {
    const response = await fetch(`${origin}/api/runs/old/files/${name}`);
    expect(bytesOf(name).equals(Buffer.from(await response.arrayBuffer())), name).toBe(true);
  }
  const [summary] = (await call('/_viewer/runs')).body;
  expect(summary).toMatchObject({ steps: 8, observed_steps: 8, failed_steps: 1 });
  expect(summary.error).toBeUndefined();
  for (const [at, { step, action, after }] of rows.entries()) {
    const { body: view } = await call(`/_viewer/runs/old/steps/${step}`);
    expect(view).toMatchObject({ action, message: { text: observations[at].llm_observation } });
    expect(view.pages.after.screenshot).toBe(after.screenshot ?? undefined);
  }
});
