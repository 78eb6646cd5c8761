import type { Command } from 'commander';
import type { ChainOperator } from '../session-options.js';
import { wholeNumber } from './flag-values.js';

/** What decides the observations, live and in replay. */
export interface ChainFlags {
  through?: string;
  model?: string;
  maxTokens?: number;
  memoryTokens?: number;
  ocr?: boolean;
  json?: boolean;
}

export function withChainFlags(command: Command): Command {
  return command
    .option('--through <list>', 'the whole chain: operator names and paths to your own modules, with commas between')
    .option('--model <name>', 'the model whose image prices decide the route')
    .option('--max-tokens <n>', "the budget for an observation's text; 0 for none", wholeNumber)
    .option('--memory-tokens <n>', 'how far back a page load may refer (default: 16000); 0 for not at all', wholeNumber)
    .option('--ocr', 'read text from changed pixels')
    .option('--no-ocr', 'do not read text from changed pixels')
    .option('--json', 'print JSON, a record a line');
}

/** The chain for saved steps. It is loaded late, since `open` declares these flags and has to start quickly. */
export async function replayChain(flags: ChainFlags): Promise<ChainOperator[]> {
  const { replayChains } = await import('./chain.js');
  return (await replayChains(flags)).steps;
}
