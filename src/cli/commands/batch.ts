import { Command, CommanderError } from 'commander';
import type { Action } from '../../../model/action.js';
import { InputError } from '../../../model/errors.js';
import { CONTROL_ROLES } from '../../../model/roles.js';
import { parseTarget } from '../../../model/target/syntax.js';
import { quoted, unquoted } from '../../../model/text.js';
import type { Call, OpenCall } from '../../shell/protocol.js';
import type { EnvFile } from '../env-file.js';
import { type CallFlags, callSession, withCallFlags } from '../session-call.js';
import { ACTION_COMMANDS } from './action-list.js';
import { defineAction } from './actions.js';
import { withLookFlags } from './observe.js';
import { defineOpen } from './open.js';
import { defineScreenshot } from './screenshot.js';

const HELP = `
Each argument is an action or a look, written as its own command is. The first may be open, and the last screenshot:

  bd-flow batch 'open URL' 'type Name "Kim Lee"' 'select Country Norway' 'click Save' 'observe --find "Kim Lee"'

It prints one observation: what the looks saw, the page's messages, and all that has changed. For a control that an
earlier action reveals or loads, give its name. It stops at a failure or a surprise (a dialog, an error message, a page
load before a ref), and says where and why.`;

const NOT_STEPS = new Set(['snapshot', 'screenshot', 'close']);

/** `"Edit in "Labels""`: a target in quotes, whose own are not escaped. */
const NESTED = /"(?:[a-z]+ "[^"]+"|[^"]+) in "[^"]+""/;
/** Quotes group words only where they open one, so that O'Brien and css=[name="a b"] stay as they are. */
const WORD = new RegExp(String.raw`(?:${NESTED.source}|"(?:[^"\\]|\\.)*"|'[^']*'|(?:[^\s"]|"[^"]*")+)(?!\S)|\S+`, 'gs');
const QUOTED = new RegExp(String.raw`^(?:${NESTED.source}|"(?:[^"\\]|\\.)*"|'[^']*')$`, 's');
/** `"Log in"|Login`, whose quotes are the target's own. */
const OFFERS = /^"[^"]+"\|/;
/** A first argument that cannot be the first word of a name. */
const WHOLE_TARGET = /^(?:["']|@?e\d+$|accept$)/;

export function define(command: Command, envFile: EnvFile): void {
  withCallFlags(command.argument('<actions...>', 'each in quotes').addHelpText('after', HELP)).action(
    (lines: string[], flags: CallFlags) => {
      const call = callIn(lines);
      if (call.command === 'open') envFile.chooseBrowser(call.flags);
      return callSession(call, flags);
    },
  );
}

/** All are read before any is done. */
export function callIn(lines: readonly string[]): Call {
  const last = lines.at(-1) ?? '';
  if (last.match(WORD)?.[0] !== 'screenshot') return stepsIn(lines);
  const steps = lines.length > 1 ? stepsIn(lines.slice(0, -1)) : undefined;
  const picture = numbered(last, lines.length, () => {
    const command = commandFor('screenshot');
    const read = defineScreenshot(command);
    parse(command, last);
    return read(argumentsOf(command)[0]);
  });
  return steps ? { ...steps, picture } : { command: 'screenshot', ...picture };
}

function stepsIn(lines: readonly string[]): OpenCall | Extract<Call, { command: 'act' }> {
  const [first = ''] = lines;
  if (first.match(WORD)?.[0] !== 'open') return { command: 'act', action: actionsIn(lines) };
  const open = numbered(first, 1, () => {
    const command = commandFor('open');
    const read = defineOpen(command);
    parse(command, first);
    return read(argumentsOf(command)[0]);
  });
  return { ...open, next: actionsIn(lines.slice(1), 2) };
}

export function actionsIn(lines: readonly string[], firstNumber = 1): Action[] {
  return lines.map((line, index) => numbered(line, firstNumber + index, () => actionIn(line)));
}

/** An error gives the action's number and not its words, which may hold a secret. */
function numbered<T>(line: string, number: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError || error instanceof CommanderError)) throw error;
    const reason = error.message.replace(/^error: /, '').replaceAll('\n', ' ');
    const hint =
      /\s/.test(line.trim()) || NOT_STEPS.has(line) ? '' : ` (put each whole action in quotes, as in 'click e3')`;
    throw new InputError(`action ${number}: ${reason}${hint}; nothing was done`);
  }
}

function actionIn(line: string): Action {
  const [first = ''] = line.match(WORD) ?? [];
  // The browser is open by now, so there is only a page to go to.
  const name = first === 'open' ? 'goto' : first.replace('_', '-');
  if (name === 'screenshot') throw new InputError('a screenshot must come last in a batch');
  if (NOT_STEPS.has(name)) throw new InputError(`a batch holds only actions and observe: ${name} after it`);
  const command = commandFor(name);
  if (name === 'observe') {
    parse(withLookFlags(command), line);
    argumentsOf(command);
    return { type: 'observe', options: command.opts() };
  }
  if (!Object.hasOwn(ACTION_COMMANDS, name)) throw new InputError(`${quoted(first, 30)} is no action`);
  const read = defineAction(command);
  // Code has spaces and quotes of its own, so unless it is in quotes it is taken as it stands.
  const [, code, flags = ''] = /^\s*script\s+([^\s"'].*?)(\s+--expect.*)?$/s.exec(line) ?? [];
  if (code) {
    parse(command, `script code${flags}`);
    return read([code]);
  }
  parse(command, line);
  return read(argumentsOf(command));
}

function commandFor(name: string): Command {
  return new Command(name)
    .exitOverride()
    .helpOption(false)
    .allowExcessArguments()
    .configureOutput({ outputError: () => {} });
}

function parse(command: Command, line: string): void {
  const words = (line.match(WORD) ?? []).slice(1);
  const takesValue = (flag?: string): boolean =>
    command.options.some(({ long, short, required }) => required && flag !== undefined && [long, short].includes(flag));
  // Arguments keep their quotes for now, so that "-v" is no flag.
  const args: string[] = [];
  for (let at = 0; at < words.length; ) {
    const flag = words[at - 1];
    const value = words.slice(at, at + valueLength(flag, words.slice(at)));
    // A backslash in a Windows path is no escape, and most of open's values are paths.
    const text = command.name() === 'open' ? withoutQuotes(value[0] as string) : joined(value);
    args.push(takesValue(flag) ? text : (value[0] as string));
    at += value.length;
  }
  command.parse(args, { from: 'user' });
}

/** A look has no arguments, so its words reach to the next flag: `observe --find amount due`. */
function valueLength(flag: string | undefined, words: readonly string[]): number {
  if (flag === '--target') return targetLength(words);
  if (flag !== '--find' && flag !== '--selector' && flag !== '-s') return 1;
  const end = words.findIndex((word, at) => at > 0 && word.startsWith('-'));
  return end < 0 ? words.length : end;
}

/** Words beyond the last argument belong to it, where that is the only way to read them: `click Sign in`. */
function argumentsOf({ args, registeredArguments: wanted }: Command): string[] {
  if (args.some((word) => word.startsWith('"') && !QUOTED.test(word) && !OFFERS.test(word)))
    throw new InputError('a quote is not closed');
  const names = wanted.map((argument) => argument.name());
  const last = names.at(-1) ?? '';
  const reach = names.length > 1 && names[0] === 'target' ? targetLength(args) : 1;
  // In `type Search in "x"`, the scope would leave no text.
  const length = reach < args.length || !wanted[1]?.required ? reach : 1;
  const first = names.length > 1 && args.length > 0 ? [joined(args.slice(0, length))] : [];
  const rest = args.slice(first.length * length);
  // A backslash in a Windows path is no escape.
  if (last === 'files' || ((last === 'url' || last === 'file') && rest.length <= 1))
    return [...first, ...rest.map(withoutQuotes)];
  if (rest.length <= Math.min(1, names.length)) return [...first, ...rest.map((word) => joined([word]))];
  const isClear = names.length === 1 || length > 1 || WHOLE_TARGET.test(args[0] ?? '');
  const isText = /text|option/.test(last) && isClear && !rest.some((word) => QUOTED.test(word));
  if (isText || last === 'target' || (last === 'to' && targetLength(rest) === rest.length))
    return [...first, joined(rest)];
  throw new InputError('too many words: put a name or a text that has spaces in double quotes');
}

/** How many of the words are one target: several if they are a name with its role or its scope, else one. */
function targetLength(words: readonly string[]): number {
  // `textbox in status paid` can be read in only one way.
  if (words.length === 4 && CONTROL_ROLES.has(words[0] as string) && words[1] === 'in') return 3;
  let length = 1;
  for (const [at, word] of words.entries()) {
    if (at === 0 || !QUOTED.test(word)) continue;
    const target = parseTarget(words.slice(0, at + 1).join(' '));
    const reading = target.kind === 'words' ? target.readings.find(({ isWhole }) => !isWhole) : undefined;
    const { ref, role = 'button', name, isBare, scopes = [] } = reading ?? {};
    // Neither `e4 look in "Docs"` nor `Fix in "To do" Add in "Done"` is one target.
    const isName = isBare ? !/^@?e\d+ |"/.test(name ?? '') : !ref || name !== undefined || CONTROL_ROLES.has(role);
    const isScoped = scopes.length > 0 && isName;
    // In `type search "cats"`, the role is a name.
    const hasRole = reading?.name !== undefined && CONTROL_ROLES.has(reading.role ?? '') && at + 1 < words.length;
    if (!isScoped && !(hasRole && length === 1)) break;
    length = at + 1;
  }
  return length;
}

/** One word loses its quotes. Several keep theirs, which are then a target's own. */
function joined(words: readonly string[]): string {
  const [word = ''] = words;
  if (words.length > 1) return words.join(' ');
  return word.startsWith('"') && QUOTED.test(word) ? unquoted(word) : withoutQuotes(word);
}

function withoutQuotes(word: string): string {
  return QUOTED.test(word) ? word.slice(1, -1) : word;
}
