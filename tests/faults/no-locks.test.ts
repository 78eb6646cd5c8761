import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../../sinks/files/temporary-folder.js';
import { bdFlow } from '../support/bd-flow.js';
import { readLines, scratch, writeFile } from '../support/scratch.js';

const env = { NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'alpine.cjs'))}` };

test.runIf(process.platform === 'linux')('with no lock library, runs are recorded and compacted', async () => {
  const cwd = scratch();
  const inUse = writeFile(cwd, 'runs/.creating-by-another/run.json', '');
  writeFile(cwd, 'page.html', `<button onclick="this.after('Saved')">Save</button>`);
  writeFile(cwd, 'one.json', { start_url: 'page.html', actions: [{ type: 'click', target: 'Save' }] });
  const succeedsWithOneWarning = async (...args: string[]) => {
    const { status, stderr } = await bdFlow(args, { cwd, env });
    expect([status, stderr.match(/file locks are not available/g)?.length], stderr).toEqual([0, 1]);
  };
  await succeedsWithOneWarning('record', '--task', 'one.json');
  fs.cpSync(path.join(cwd, 'runs/one'), path.join(cwd, 'runs/two'), { recursive: true });
  await succeedsWithOneWarning('compact', 'runs/one', 'runs/two', '--jobs', '2');
  expect(readLines(cwd, 'runs/two/compact_observations.jsonl')[0].llm_observation).toContain('"Saved"');
  expect(fs.existsSync(inUse)).toBe(true);
});

test.runIf(process.platform === 'linux')('a process with locks spares the folder of one without', async () => {
  const parent = scratch();
  const module = new URL('../../dist/sinks/files/temporary-folder.js', import.meta.url).href;
  const script = `import(process.argv[1]).then(async ({ temporaryFolder }) => {
    process.stdout.write((await temporaryFolder(process.argv[2], 'ours-')).path);
    process.stdin.resume();
  })`;
  const child = spawn(process.execPath, ['-e', script, module, parent], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const inUse = String(await once(child.stdout, 'data'));
  await (await temporaryFolder(parent, 'ours-')).remove();
  expect(fs.existsSync(inUse)).toBe(true);
});
