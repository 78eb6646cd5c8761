import { Command, CommanderError } from 'commander';
import type { Action } from '../../../model/action.js';
import { InputError } from '../../../model/errors.js';
import { quoted } from '../../../model/text.js';
import { type CallFlags, callSession, withCallFlags } from '../session-call.js';
import { ACTION_COMMANDS } from './action-list.js';
import { defineAction } from './actions.js';

const HELP = `
Each argument is an action, written as its own command is:

  bd-flow batch 'type e4 "Kim Lee"' 'select Country Norway' 'check e9' 'click Save' 'wait Saved'

It prints one observation, of all that has changed. For a control that an earlier action reveals or loads, give its
name. It stops at a failure or a surprise (a dialog, an error message, a page load before a ref), and says where and why.`;

const LOOKS = new Set(['observe', 'snapshot', 'screenshot']);

/** Quotes group words only where they open one, so that O'Brien and css=[name="a b"] stay as they are. */
const WORD = /"(?:[^"\\]|\\.)*"(?!\S)|'[^']*'(?!\S)|(?:[^\s"]|"[^"]*")+(?!\S)|\S+/gs;
const QUOTED = /^"((?:[^"\\]|\\.)*)"$|^'([^']*)'$/s;
/** A first argument that cannot be the first word of a name. */
const WHOLE_TARGET = /^(?:["']|@?e\d+$|accept$)/;

export function define(command: Command): void {
  withCallFlags(command.argument('<actions...>', 'each in quotes').addHelpText('after', HELP)).action(
    (lines: string[], flags: CallFlags) => callSession({ command: 'act', action: actionsIn(lines) }, flags),
  );
}

/** All are read before any is done. An error gives the action's number and not its words, which may hold a secret. */
export function actionsIn(lines: readonly string[]): Action[] {
  return lines.map((line, index) => {
    try {
      return actionIn(line);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof CommanderError)) throw error;
      const reason = error.message.replace(/^error: /, '').replaceAll('\n', ' ');
      const hint =
        /\s/.test(line.trim()) || LOOKS.has(line) ? '' : ` (put each whole action in quotes, as in 'click e3')`;
      throw new InputError(`action ${index + 1}: ${reason}${hint}; nothing was done`);
    }
  });
}

function actionIn(line: string): Action {
  const [first = '', ...words] = line.match(WORD) ?? [];
  const name = first.replace('_', '-');
  if (LOOKS.has(name)) throw new InputError(`a batch holds only actions on the page: ${name} after it`);
  if (!Object.hasOwn(ACTION_COMMANDS, name)) throw new InputError(`${quoted(first, 30)} is no action`);
  const command = new Command(name)
    .exitOverride()
    .helpOption(false)
    .allowExcessArguments()
    .configureOutput({ outputError: () => {} });
  const read = defineAction(command);
  const takesValue = (flag?: string): boolean =>
    command.options.some(({ long, required }) => required && long === flag);
  // Arguments keep their quotes for now, so that "-v" is no flag.
  command.parse(
    words.map((word, at) => (takesValue(words[at - 1]) ? unquoted(word) : word)),
    { from: 'user' },
  );
  return read(argumentsOf(command));
}

/** Words beyond the last argument belong to it, where that is the only way to read them: `click Sign in`. */
function argumentsOf({ args, registeredArguments: wanted }: Command): string[] {
  if (args.some((word) => word.startsWith('"') && !QUOTED.test(word))) throw new InputError('a quote is not closed');
  const last = wanted.at(-1);
  if (args.length <= wanted.length || last?.variadic) return args.map(unquoted);
  const isPlain =
    /target|text|option/.test(last?.name() ?? '') && (wanted.length === 1 || WHOLE_TARGET.test(args[0] ?? ''));
  const rest = args.slice(wanted.length - 1);
  if (!isPlain || (last?.name() !== 'target' && rest.some((word) => QUOTED.test(word))))
    throw new InputError('too many words: put a name or a text that has spaces in double quotes');
  return [...args.slice(0, wanted.length - 1).map(unquoted), rest.join(' ')];
}

/** In double quotes, the escapes are those that an observation prints. Any other backslash is itself. */
function unquoted(word: string): string {
  const [, double, single] = QUOTED.exec(word) ?? [];
  const escapes: Record<string, string> = { n: '\n', t: '\t' };
  return double?.replace(/\\(["\\nt])/g, (_, character: string) => escapes[character] ?? character) ?? single ?? word;
}
