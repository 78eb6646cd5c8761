import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/bd-flow.js';
import { project } from '../support/manual.js';
import { writeTypeTests } from './consumer.js';

test("the shipped types take the release's programs and the manual's, and refuse mistakes", () => {
  const cwd = project('rxjs', 'playwright');
  const args = [path.join(ROOT, 'node_modules/typescript/bin/tsc'), ...writeTypeTests(cwd), '--skipLibCheck'];
  const { stdout, status } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
