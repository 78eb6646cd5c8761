import type { Command } from 'commander';
import { readTask } from '../../../sources/read-task.js';
import { bundledFile } from '../package-files.js';
import { recordTask } from '../record-task.js';
import { type SessionFlags, withSessionFlags } from '../session-flags.js';

export function define(command: Command): void {
  withSessionFlags(command).action(async (flags: SessionFlags) =>
    recordTask(await readTask(bundledFile('tasks/local_checkout.json')), { ...flags, compact: true }),
  );
}
