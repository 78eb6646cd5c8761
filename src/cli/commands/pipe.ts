import type { Command } from 'commander';
import { toJsonl } from '../../../sinks/jsonl.js';
import { fromJsonl, fromRun } from '../../../sources/index.js';
import { type ChainFlags, replayChain, withChainFlags } from '../chain-flags.js';
import { warn } from '../report.js';

export function define(command: Command): void {
  withChainFlags(command.argument('<run>', 'a run folder, or - for JSONL on stdin')).action(pipe);
}

async function pipe(run: string, flags: ChainFlags): Promise<void> {
  const chain = await replayChain(flags);
  const source = run === '-' ? fromJsonl(process.stdin, { onWarning: warn }) : fromRun(run, { onWarning: warn });
  await toJsonl(source.through<unknown>(chain), process.stdout);
}
