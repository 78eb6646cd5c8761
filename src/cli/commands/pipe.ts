import type { Command } from 'commander';
import { toJsonl } from '../../../sinks/jsonl.js';
import { replayChains } from '../chain.js';
import { type ChainFlags, withChainFlags } from '../chain-flags.js';
import { openSaved, openStdin } from '../saved-input.js';

export function define(command: Command): void {
  withChainFlags(command.argument('<run>', 'a run folder, a BD_CAPTURE file, or - for JSONL on stdin')).action(pipe);
}

async function pipe(run: string, flags: ChainFlags): Promise<void> {
  // Before stdin is waited for, so that a wrong chain is refused at once.
  const chains = await replayChains(flags);
  const { holds, source } = await (run === '-' ? openStdin() : openSaved(run));
  await toJsonl(source.through<unknown>(chains[holds]), process.stdout);
}
