// Plays the demo tasks with plain Playwright under tracing, imports the traces and evaluates the runs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readTask } from '../dist/sources/read-task.js';
import { launch } from '../dist/src/browser/launch.js';

const root = path.resolve(import.meta.dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-import-'));
/** The scripts have no assertions to wait on, so this stands in for them. It makes no step. */
const PAUSE = 'new Promise((resolve) => setTimeout(resolve, 1000))';

async function trace(page, { id, goal, start_url, actions }) {
  const { tracing } = page.context();
  await page.goto('about:blank');
  await tracing.start({ title: goal, snapshots: { dom: true, aria: true, screen: true } });
  await page.goto(start_url);
  for (const { type, target, text } of actions) {
    const named = (...roles) => roles.map((role) => page.getByRole(role, { name: target })).reduce((a, b) => a.or(b));
    if (type === 'type') await named('textbox', 'searchbox').fill(text);
    else await named('button', 'radio').click();
    await page.evaluate(PAUSE);
  }
  await tracing.stop({ path: path.join(scratch, `${id}.zip`) });
}

const files = fs.readdirSync(path.join(root, 'tasks')).map((name) => path.join(root, 'tasks', name));
const tasks = await Promise.all(files.map(readTask));
const bdFlow = (...args) =>
  execFileSync(process.execPath, [path.join(root, 'dist/src/cli/main.js'), ...args], {
    cwd: scratch,
    stdio: 'inherit',
  });
try {
  const { page, release } = await launch({});
  try {
    for (const task of tasks) await trace(page, task);
  } finally {
    await release();
  }
  bdFlow('import', '--json', ...tasks.map(({ id }) => `${id}.zip`));
  bdFlow('eval', ...tasks.map(({ id }) => `runs/${id}`));
} finally {
  fs.rmSync(scratch, { recursive: true });
}
