import type { Command } from 'commander';
import { oneForOne } from '../../model/pacing.js';
import type { Transition } from '../../model/transition.js';
import type { ChainOperator } from '../session-options.js';
import { wholeNumber } from './flag-values.js';

/** What decides the observations, live and in replay. */
export interface ChainFlags {
  through?: string;
  model?: string;
  maxTokens?: number;
  ocr?: boolean;
  json?: boolean;
}

export function withChainFlags(command: Command): Command {
  return command
    .option('--through <list>', 'the whole chain: operator names and paths to your own modules, with commas between')
    .option('--model <name>', 'the model whose image prices decide the route')
    .option('--max-tokens <n>', "the budget for an observation's text; 0 for none", wholeNumber)
    .option('--ocr', 'read text from changed pixels')
    .option('--no-ocr', 'do not read text from changed pixels')
    .option('--json', 'print JSON, a record a line');
}

/** The chain for saved steps, whose own settings hold except where a flag is given. */
export async function replayChain({ through, model, maxTokens, ocr }: ChainFlags): Promise<ChainOperator[]> {
  const [{ map }, { loadChain }] = await Promise.all([import('rxjs'), import('./chain.js')]);
  const given = Object.entries({ model, max_tokens: maxTokens, ocr }).filter(([, value]) => value !== undefined);
  const withSettings = map((step: Transition) =>
    step.settings ? { ...step, settings: { ...step.settings, ...Object.fromEntries(given) } } : step,
  );
  return [oneForOne(withSettings), ...(await loadChain(through))];
}
