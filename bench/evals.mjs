// Records the demo tasks and the real applications, evaluates the runs, and prints their scores as tables.
// Usage: node bench/evals.mjs [RUNS_DIR]. Without a folder the runs are thrown away. See bench/apps/serve.mjs.
// The demo tasks are a weak test: their opening keyframes show nearly every target, and the heuristic was written with
// their goals at hand. The applications' goals are model-written.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { scoreRun } from '../dist/src/testing/index.js';
import { serveApps } from './apps/serve.mjs';
import { appTasks } from './apps/tasks.mjs';

const root = path.resolve(import.meta.dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-evals-'));
const runsDir = path.resolve(process.argv[2] ?? path.join(scratch, 'runs'));

/** A failed action or run fails the benchmark, which still prints what it has. */
function bdFlow(...args) {
  const command = [path.join(root, 'dist/src/cli/main.js'), ...args, '--runs-dir', runsDir];
  return new Promise((resolve) => {
    execFile(process.execPath, command, { maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      if (error) {
        process.exitCode = 1;
        console.error(`bd-flow ${args.join(' ')}\n${stderr}`);
      }
      resolve(stdout);
    });
  });
}

const saved = ({ compact_tokens, baseline_tokens }) => `${Math.round(100 * (1 - compact_tokens / baseline_tokens))}%`;
const interval = (bounds) => `(${bounds.map((bound) => Math.round(100 * bound)).join(' to ')}%)`;

function row(name, compact, baseline, textOnly, isTotal) {
  const outOf = (part, whole, bounds) => `${part}/${whole}${isTotal ? ` ${interval(bounds)}` : ''}`;
  const cells = [
    name,
    outOf(compact.sufficient_steps, compact.targeted_steps, compact.sufficiency_interval),
    `${baseline.sufficient_steps}/${baseline.targeted_steps}`,
    ...[compact, baseline].map((side) => outOf(side.passed_steps, side.evaluated_steps, side.accuracy_interval)),
    compact.compact_tokens,
    ...[compact, textOnly].map((side) => `${side.baseline_tokens} (${saved(side)})`),
  ];
  return `| ${cells.join(' | ')} |`;
}

/** The control: what is left of the scores when the observations say nothing. */
async function blanked(runs) {
  const blank = (key, value) => (/^(llm|standalone)_observation$/.test(key) ? '' : value);
  const steps = [];
  for (const { run } of runs) {
    const copy = path.join(scratch, 'blank', path.basename(run));
    fs.cpSync(run, copy, { recursive: true });
    const rows = path.join(copy, 'compact_observations.jsonl');
    fs.writeFileSync(
      rows,
      fs.readFileSync(rows, 'utf8').replace(/[^\n]+/g, (row) => JSON.stringify(JSON.parse(row), blank)),
    );
    steps.push(...(await scoreRun(copy)).steps);
  }
  const count = (test) => steps.filter(test).length;
  const sufficiency = `${count(({ sufficient }) => sufficient)}/${count(({ sufficient }) => sufficient !== null)}`;
  return `With blank observations: sufficiency ${sufficiency}, heuristic ${count(({ passed }) => passed)}/${steps.length}`;
}

async function measure(title, leastSufficiency, taskFiles) {
  // On a busy machine the default cap would end a step before its page has loaded.
  for (const file of taskFiles) await bdFlow('record', '--task', file, '--force', '--settle-cap', '20000');
  const textOnly = JSON.parse(await bdFlow('eval', ...taskFiles, '--baseline-context', 'full_state', '--json'));
  const suite = JSON.parse(await bdFlow('eval', ...taskFiles, '--compare', '--json'));
  const accuracies = 'Heuristic | Heuristic, baseline';
  const tokens = 'Tokens | `vision_full_state` (saved) | `full_state` (saved)';
  console.log(`\n| ${title} | Sufficiency | Sufficiency, baseline | ${accuracies} | ${tokens} |\n${'|---'.repeat(8)}|`);
  for (const [at, { report, comparison }] of suite.runs.entries()) {
    if (report) console.log(row(report.run_id, report, comparison.baseline, textOnly.runs[at].report));
  }
  console.log(row('**all**', suite.compact, suite.baseline, textOnly.compact, true));
  console.log(await blanked(suite.runs.filter(({ report }) => report)));
  if (!(suite.compact.sufficiency >= leastSufficiency)) process.exitCode = 1;
  for (const { run_id, steps } of suite.runs.flatMap(({ report }) => report ?? [])) {
    for (const { step, sufficient, sufficiency_reason, expected_next_action } of steps) {
      if (!sufficient && expected_next_action.target)
        console.log(`${run_id}, after step ${step}: ${sufficiency_reason}`);
    }
  }
}

/** A run's first action is never scored, so here each task starts on a blank page and goes to its own. */
function fromBlankPage(id, goal, url, actions) {
  const file = path.join(scratch, `${id}.json`);
  fs.writeFileSync(
    file,
    JSON.stringify({ id, goal, start_url: 'about:blank', actions: [{ type: 'goto', url }, ...actions] }),
  );
  return file;
}

const apps = await serveApps();
try {
  const demos = fs.readdirSync(path.join(root, 'tasks')).map((name) => path.join(root, 'tasks', name));
  await measure(
    'Demo task',
    1,
    demos.filter((file) => JSON.parse(fs.readFileSync(file, 'utf8')).actions),
  );
  const tasks = Object.entries(appTasks(apps.urls));
  await measure(
    'Application',
    0.95,
    tasks.map(([id, { goal, actions }]) => fromBlankPage(id, goal, apps.urls[id], actions)),
  );
} finally {
  apps.close();
  fs.rmSync(scratch, { recursive: true, force: true });
}
