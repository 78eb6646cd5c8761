import type { Command } from 'commander';
import type { OpenCall } from '../../shell/protocol.js';
import { wholeNumber } from '../flag-values.js';
import { type CallFlags, callSession, sessionOption } from '../session-call.js';
import { withSessionFlags } from '../session-flags.js';

const DEFAULT_IDLE_MS = 30 * 60 * 1000;

export function withOpenFlags(command: Command): Command {
  return withSessionFlags(command).option(
    '--idle-timeout <ms>',
    'close the session after this long without a command; 0 for never',
    wholeNumber,
    DEFAULT_IDLE_MS,
  );
}

export function define(command: Command): void {
  withOpenFlags(command.argument('[url]', 'a URL or a file').addOption(sessionOption())).action(
    (url: string | undefined, flags: OpenCall['flags'] & CallFlags) =>
      callSession({ command: 'open', url, flags, given: browserFlagsGiven(command) }, flags),
  );
}

function browserFlagsGiven(command: Command): OpenCall['given'] {
  const given = command.options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
  const names = given.map((option) => [option.attributeName(), `--${option.name().replace(/^no-/, '')}`]);
  return Object.fromEntries(names.filter(([key]) => key !== 'session' && key !== 'json'));
}
