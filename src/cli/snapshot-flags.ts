import type { Command } from 'commander';
import { someText, wholeNumber } from './flag-values.js';

export function withSelectorFlag(command: Command): Command {
  return command.option('-s, --selector <selector>', 'only this part of the page: a CSS selector or a ref', someText);
}

/** What narrows a look, a snapshot or a diff of snapshots. */
export function withScopeFlags(command: Command): Command {
  return withSelectorFlag(command)
    .option('-i, --interactive', 'only the controls')
    .option('-d, --depth <n>', 'only this many levels of containers', wholeNumber);
}

export function withSnapshotFlags(command: Command): Command {
  return withScopeFlags(command).option('-c, --compact', 'leave out the lines that only open a container');
}
