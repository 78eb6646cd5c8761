import type { Command } from 'commander';
import type { Observation } from '../../../model/observation.js';
import { printable } from '../../../model/text.js';
import { jsonLine } from '../../../sinks/jsonl.js';
import { stepHeading } from '../../../sinks/terminal.js';
import { writeLine } from '../../../sinks/write-lines.js';
import { type CompactTotals, compactRun } from '../../compact-run.js';
import { type ChainFlags, replayChain, withChainFlags } from '../chain-flags.js';
import { interruptibly } from '../interrupt.js';
import { progress, reportFailure, warn } from '../report.js';

export function define(command: Command): void {
  withChainFlags(command.argument('<runs...>', 'run folders')).action(compact);
}

async function compact(runs: string[], flags: ChainFlags): Promise<void> {
  const through = await replayChain(flags);
  const print = (line: string): Promise<boolean> => writeLine(process.stdout, line);
  const onObservation = flags.json ? undefined : (observation: Observation) => print(stepLine(observation));
  await interruptibly(async (signal) => {
    for (const run of runs) {
      try {
        if (runs.length > 1 && !flags.json) await print(printable(run));
        const totals = await compactRun(run, { through, onObservation, onWarning: warn, signal });
        await print(flags.json ? jsonLine({ run, ...totals }) : totalLine(totals));
        if (totals.live_folder) progress(`these differ from the live observations, kept in ${totals.live_folder}`);
      } catch (error) {
        signal.throwIfAborted();
        reportFailure(error);
      }
    }
  });
}

function stepLine(observation: Observation): string {
  return `${stepHeading(observation)} - ${printable(observation.summary)}`;
}

function totalLine({ steps, compact_tokens, baseline_tokens, reduction_pct }: CompactTotals): string {
  const tokens = `${compact_tokens} compact tokens, ${baseline_tokens} baseline tokens`;
  return `total: ${steps} ${steps === 1 ? 'step' : 'steps'}, ${tokens}, ${reduction_pct.toFixed(2)}% saved`;
}
