import path from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../../model/errors.js';
import { DEFAULT_RUNS_DIR } from '../../../model/run-paths.js';
import type { Task } from '../../../model/task.js';
import { printable } from '../../../model/text.js';
import { counted } from '../../../operators/wording/node.js';
import { jsonLine } from '../../../sinks/jsonl.js';
import { assertRunIsNew } from '../../../sinks/run-folder/index.js';
import { writeLine } from '../../../sinks/write-lines.js';
import { readImport } from '../../../sources/import/read-import.js';
import type { Recording } from '../../../sources/import/recording.js';
import { compactRun } from '../../compact-run.js';
import { importRun } from '../../import-run.js';
import { settingsOf } from '../../session/settings.js';
import { type ChainFlags, replayChain, withChainFlags } from '../chain-flags.js';
import { collected } from '../flag-values.js';
import { interruptibly } from '../interrupt.js';
import { bundledFile } from '../package-files.js';
import { progress, reportFailure, warn } from '../report.js';

interface ImportFlags extends ChainFlags {
  runId?: string;
  runsDir: string;
  force?: boolean;
  goal?: string;
  secret?: string[];
}

export function define(command: Command): void {
  command
    .argument('<files...>', 'Playwright trace.zip files, exported BrowserGym episodes, or Chrome Recorder JSON')
    .option('--run-id <id>', "the run folder's name, or the task's id (default: the file's name)")
    .option('--runs-dir <dir>', 'where run folders go', DEFAULT_RUNS_DIR)
    .option('--force', 'replace a run of the same name')
    .option('--goal <text>', "what the recording gets done, for evals (default: the recording's own goal or title)")
    .option('--secret <value>', 'mask this value wherever it turns up; may be repeated', collected);
  withChainFlags(command).action(importFiles);
}

async function importFiles(files: string[], flags: ImportFlags): Promise<void> {
  const ids = files.map((file) => flags.runId ?? idOf(file));
  const repeated = ids.find((id, at) => ids.indexOf(id) !== at);
  if (repeated !== undefined)
    throw new InputError(`several files would be the run ${printable(repeated)}: import each with its own --run-id`);
  // A recording is read twice.
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) warn(message);
    warned.add(message);
  };
  const reading = { warn: warnOnce, exporter: bundledFile('exporters/export_browsergym.py') };
  await interruptibly(async (signal) => {
    for (const [at, file] of files.entries()) {
      const named = { ...flags, runId: ids[at] as string };
      try {
        const imported = await readImport(file, reading);
        if ('task' in imported) await printTask(imported.task, named);
        else await saveRun(file, imported.recording, named, signal).finally(() => imported.recording.close?.());
      } catch (error) {
        signal.throwIfAborted();
        reportFailure(error);
      }
    }
  });
}

/** Playwright Test calls every trace trace.zip, in a folder that is named after its test. */
function idOf(file: string): string {
  const { name, dir } = path.parse(path.resolve(file));
  return name === 'trace' && dir !== process.cwd() ? path.basename(dir) : name;
}

async function printTask(task: Task, { runId, goal, secret, json }: ImportFlags): Promise<void> {
  const actions = task.actions.map((action) =>
    secret?.includes(action.text ?? '') ? { ...action, secret: true } : action,
  );
  const whole = { id: runId, ...task, ...(goal && { goal }), actions };
  await writeLine(process.stdout, json ? jsonLine(whole) : JSON.stringify(whole, null, 2));
}

async function saveRun(
  file: string,
  recording: Recording,
  flags: ImportFlags & { runId: string },
  signal: AbortSignal,
): Promise<void> {
  const through = await replayChain(flags);
  await assertRunIsNew(flags);
  const settings = settingsOf({ ...flags, through });
  await importRun(recording, { ...flags, file, settings, secrets: flags.secret, signal });
  const folder = path.join(flags.runsDir, flags.runId);
  const totals = await compactRun(folder, { through, onWarning: warn, signal });
  progress(`imported ${file}: ${counted(totals.steps, 'step')}, ${totals.reduction_pct.toFixed(2)}% saved`);
  await writeLine(
    process.stdout,
    flags.json ? jsonLine({ run_id: flags.runId, folder, ...totals }) : printable(folder),
  );
}
