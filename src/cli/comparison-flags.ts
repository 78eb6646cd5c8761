import type { Command } from 'commander';
import { collected } from './flag-values.js';

export interface ComparisonFlags {
  ignore?: string[];
  junit?: string;
  json?: boolean;
}

/** The flags of the commands that compare two runs. */
export function withComparisonFlags(command: Command): Command {
  return command
    .option('--ignore <regex>', 'leave out what this matches, in every text and address; may be repeated', collected)
    .option('--junit <file>', 'also write the result as JUnit XML');
}
