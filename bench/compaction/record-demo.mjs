// Saved runs of any length, made of the demo tasks' steps.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inProject } from '../rig/places.mjs';
import { RUN_ID } from '../tools/browserdelta.mjs';
import { withTool } from '../tools/index.mjs';

/** Records every demo task, each opened by a `goto`, as one run in `folder`. */
export function recordDemoTasks(folder) {
  return withTool('recording', async (tool, browser) => {
    for (const file of fs.readdirSync(inProject('tasks'))) {
      const { start_url, actions } = JSON.parse(fs.readFileSync(inProject('tasks', file), 'utf8'));
      await tool.open(pathToFileURL(inProject('tasks', start_url)).href);
      for (const action of actions) await tool.step(action);
    }
    await tool.close();
    fs.cpSync(path.join(browser.folder, RUN_ID), folder, { recursive: true });
  });
}

/** Copies a run with its steps repeated. A round has more images than the decoder keeps, so each is decoded anew. */
export function repeatRun(from, to, rounds) {
  fs.cpSync(from, to, { recursive: true });
  fs.rmSync(path.join(to, 'compact_observations.jsonl'));
  const stepsFile = path.join(to, 'steps.jsonl');
  const round = fs.readFileSync(stepsFile, 'utf8').trim().split('\n');
  const rows = Array.from({ length: rounds }, () => round).flat();
  fs.writeFileSync(
    stepsFile,
    rows.map((row, at) => `${JSON.stringify({ ...JSON.parse(row), step: at + 1 })}\n`).join(''),
  );
}
