import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { countingSteps, savedRun } from '../../support/saved-steps.js';
import { readLines, scratch, writeFile } from '../../support/scratch.js';

/** A working folder with runs of two steps. Their settings name them, so an operator can tell which it has. */
export async function projectWith(runIds: string[]) {
  const cwd = scratch();
  for (const runId of runIds) {
    const options = { runsDir: path.join(cwd, 'runs'), runId, settings: { name: runId } };
    await savedRun(countingSteps(2, { images: false }), [], options);
  }
  return { cwd, runs: runIds.map((runId) => path.join('runs', runId)) };
}

/** `--through` with an operator in front that runs `code` for each step, which sees `run`, `step`, `fs`, `rx` and `until`. */
export function throughHook(cwd: string, code: string) {
  writeFile(
    cwd,
    'hook.mjs',
    `import fs from 'node:fs';
    import rx from ${JSON.stringify(pathToFileURL(createRequire(import.meta.url).resolve('rxjs')))};
    const until = async (file) => { while (!fs.existsSync(file)) await new Promise((done) => setTimeout(done, 10)); };
    export default () => (steps) => steps.pipe(rx.concatMap(async (transition) => {
      const { step, settings: { name: run } } = transition;
      ${code}
      return [transition];
    }), rx.concatAll());`,
  );
  return ['--through', './hook.mjs,dom-diff,connected-components,route,compact'];
}

export function compactedSteps(cwd: string, run: string) {
  return readLines(cwd, run, 'compact_observations.jsonl').map(({ step }) => step);
}
