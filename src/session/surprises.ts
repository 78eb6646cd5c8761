// The rest of a batch was chosen for the page that the agent expected. These rules tell when it is another.

import type { Action } from '../../model/action.js';
import type { BrowserEvent, Work } from '../../model/happening.js';
import { holdsMask } from '../../model/secrets/spellings.js';
import { patternOfWords, shows } from '../../model/shown-words.js';
import type { PageState } from '../../model/state.js';
import { loosely } from '../../model/target/guess.js';
import { resolveTarget } from '../../model/target/resolve.js';
import { parseTarget, refsInTarget, type Target } from '../../model/target/syntax.js';
import { folded } from '../../model/target/words.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { eventWords } from '../../operators/wording/event.js';
import { takesKeys } from '../actions/typing.js';
import { isWriting, type PageError } from './errors/step-errors.js';
import { isPlainContent } from './idle-click.js';

export type Page = Pick<PageState, 'tree' | 'modal' | 'focused_ref'>;

/** What one action has led to. */
export interface Outcome {
  action: Action;
  errors: readonly PageError[];
  /** The ref of what the action hit, if its words did not name that exactly. */
  inexactTarget: string | undefined;
  before: Page;
  after: Page;
  events: readonly BrowserEvent[];
  pending: readonly Work[];
  /** A confirm or a prompt waits for its answer. */
  isHeldUp: boolean;
  /** The active document has come since the batch was chosen. */
  hasLoaded: boolean;
  /** It came by `back` or `forward`. */
  hasReturned: boolean;
  /** The refs in the batch that stood for nothing when it was chosen. */
  unknownRefs: ReadonlySet<string>;
  /** The words that the action was meant to bring. */
  expected: readonly string[];
  /** The actions that are left. */
  rest: readonly [Action, ...Action[]];
}

/** In order of precedence. Each gives the words for the agent. */
const SURPRISES: ((outcome: Outcome) => string | false | undefined)[] = [
  ({ isHeldUp, rest: [next] }) => isHeldUp && next.type !== 'dialog' && 'a dialog opened',
  ({ events, expected }) =>
    events.some(
      (it) =>
        it.type === 'dialog_opened' &&
        it.dialog.type === 'alert' &&
        !expected.some((words) => patternOfWords(words).test(it.dialog.message)),
    ) && 'an alert opened',
  ({ events }) => events.some((it) => it.type === 'blocked' && it.what === 'page') && 'a page was blocked',
  unforeseenError,
  missedClick,
  ({ hasLoaded, hasReturned, rest: [next] }) => {
    const [ref] = hasReturned ? [] : refsOf(next);
    const aim = ref ?? ((next.point || (next.to && typeof next.to !== 'string')) && 'a point');
    return hasLoaded && !!aim && `another page loaded, and ${aim} was chosen before that (a name would work)`;
  },
  ({ unknownRefs, rest: [next] }) => {
    const ref = refsOf(next).find((it) => unknownRefs.has(it));
    return ref && `you have not been shown ${ref} (a name would work)`;
  },
  modalInTheWay,
  ({ pending, rest: [next] }) => pending.some(mustEnd) && next.type !== 'wait' && 'the page is still busy',
];

/** The plan goes on from a page that it has not reached. */
function missedClick({ inexactTarget: ref, action, before, after, events }: Outcome): string | false {
  const didNothing = action.type === 'click' && before.tree === after.tree && events.length === 0;
  return didNothing && !!ref && isPlainContent(after.tree, ref) && 'the click hit only a mention of its words';
}

/** Why the rest should not be done, if it should not. */
export function surpriseIn(outcome: Outcome): string | undefined {
  for (const rule of SURPRISES) {
    const words = rule(outcome);
    if (words) return words;
  }
  return undefined;
}

/** After a job's last action, which nothing follows to foresee what it brings. */
const NOTHING: Action = { type: 'custom' };

/**
 * The same where no agent reads the outcome. The last action is judged too, and a write that failed is never put down
 * to the page's own way of answering, which may be to say "Saved" before it knows.
 */
export function surpriseInJob(
  { rest: [next = NOTHING, ...others], ...outcome }: Omit<Outcome, 'rest'> & { rest: readonly Action[] },
  url: string,
): string | undefined {
  const { action, events } = outcome;
  const isAllowed = action.expect?.no_errors === false;
  // What a page says as it opens is no answer to the row.
  const errors = isAllowed ? [] : outcome.errors.filter(({ isWrite }) => action.type !== 'goto' || isWrite === false);
  const after = next === NOTHING ? { ...outcome.after, modal: undefined } : outcome.after;
  const surprise = surpriseIn({ ...outcome, after, errors, rest: [next, ...others] }) ?? droppedText(outcome);
  const isUnsent = action.type === 'goto' || (action.type === 'type' && !action.submit && next !== NOTHING);
  if (surprise || isAllowed || isUnsent) return surprise;
  const originOf = (it = ''): string | undefined => (URL.canParse(it) ? new URL(it).origin : undefined);
  // What fails to reach another site is mostly a tracker.
  const failed = events.find(
    (it) =>
      it.type === 'network_error' &&
      isWriting(it.method) &&
      (it.status !== undefined || originOf(it.url) === originOf(url)),
  );
  return failed && eventWords(failed, url);
}

/** A field may reformat what is typed, but one with a limit or a filter keeps only some of its letters and digits. */
function droppedText({ action, after }: Pick<Outcome, 'action' | 'after'>): string | undefined {
  const { type, text, target, replace, at_caret, submit } = action;
  if (type !== 'type' || !text || !target || replace || at_caret || submit) return undefined;
  const [field, other] = resolveTarget(parseTarget(target), after, takesKeys).nodes;
  if (!field?.value || other || field.partial || field.value.endsWith('…') || holdsMask(field.value)) return undefined;
  const lettersOf = (it: string): string[] => folded(it).match(/[\p{L}\p{N}]/gu) ?? [];
  const [typed, kept] = [lettersOf(text), lettersOf(field.value)];
  const found = typed.reduce((count, letter) => count + Number(letter === kept[count]), 0);
  // One character is all that the first of a row of boxes holds.
  const isCut = kept.length > 1 && kept.length < typed.length && found === kept.length;
  return isCut ? `the field kept only ${quoted(field.value, 100)}` : undefined;
}

/** What only reads, and has outlasted a step's patience, is a feed or a poll. Going on would lose nothing. */
function mustEnd({ kind, detail }: Work): boolean {
  return kind === 'navigation' || (kind === 'request' && /^(?:POST|PUT|PATCH|DELETE) /i.test(detail));
}

export function refsOf({ target, to }: Action): string[] {
  return [target, to].flatMap((aim) => (typeof aim === 'string' ? refsInTarget(parseTarget(aim)) : []));
}

function unforeseenError({ action, errors, before, after, rest }: Outcome): string | undefined {
  const isFillingIn = action.type !== 'click' && action.type !== 'press' && !action.submit;
  const isForeseen = ({ message, field, isWrite, isAnswered }: PageError): boolean => {
    // A page that has answered the action in its own way has dealt with the refusal, or never depended on the request.
    if (isWrite) return isFillingIn || isAnswered === true;
    const { type, text } = rest[0];
    if (message && type === 'wait' && text && shows([message], text, false)) return true;
    // The name of the next button may well stand in the message's words.
    const canBeMeant = message && (type === 'wait' || [...descendants(message)].some(({ control }) => control));
    if (canBeMeant && aimsAt(rest[0], [message], after)) return true;
    // A form may mark a field that the batch has yet to fill in. Its words after a submit say that this failed,
    // unless the form has only just come.
    const faulty = field ?? (message && fieldBefore(message, after.tree));
    const isNew =
      faulty &&
      !faulty.value &&
      ![...descendants(before.tree)].some((it) => it.role === faulty.role && it.name === faulty.name);
    if (faulty && isNew) return rest.some((it) => aimsAt(it, [faulty], after));
    return field !== undefined && (!message || isFillingIn) && rest.some((it) => aimsAt(it, [field], after));
  };
  return errors.find((error) => !isForeseen(error))?.words;
}

function fieldBefore(message: TreeNode, page: TreeNode): TreeNode | undefined {
  const leaves = [...descendants(page)].filter(({ children }) => !children);
  const last = leaves[leaves.findIndex(({ ref }) => ref === message.ref) - 1];
  return last && takesKeys(last) ? last : undefined;
}

function modalInTheWay({ before, after, rest: [next] }: Outcome): string | undefined {
  const refs = after.modal?.refs ?? [];
  if (!refs.some((ref) => !before.modal?.refs.includes(ref)) || next.type === 'wait' || next.type === 'dialog')
    return undefined;
  // Only the browser can tell what a selector means, and it refuses what is covered. Escape is harmless.
  if (aimOf(next)?.kind === 'selector' || next.key === 'Escape') return undefined;
  // What is nowhere yet may be on its way into the dialog, and is waited for.
  const aim = aimOf(next);
  if (aim?.kind === 'words' && resolveTarget(aim, { tree: after.tree }).nodes.length === 0) return undefined;
  const onTop = [...descendants(after.tree)].filter(({ ref }) => refs.includes(ref));
  const suits = next.type === 'type' ? takesKeys : undefined;
  // A field may be called by a near name, which the page behind happens to have too.
  const near = suits && aim ? resolveTarget(loosely(aim), after, suits).nodes : [];
  const inside = new Set(onTop.flatMap((root) => [...descendants(root)]));
  const offersOption =
    next.type === 'select' && aimsAt({ type: 'check', target: quoted(next.text ?? '') }, onTop, after);
  return aimsAt(next, onTop, after) || offersOption || near.some((node) => inside.has(node))
    ? undefined
    : 'a dialog opened, and the next action names nothing in it';
}

/** Whether the action names something in these nodes, and so expects them. */
function aimsAt(action: Action, roots: TreeNode[], { tree, focused_ref }: Page): boolean {
  const target = aimOf(action);
  if (!target) return false;
  // A scope may lie outside these nodes, so the whole page is asked, with them on top.
  const refs = new Set(roots.flatMap((root) => [...descendants(root)].map(({ ref }) => ref)));
  const page = { tree, focused_ref, modal: { refs: roots.map(({ ref }) => ref) } };
  return resolveTarget(target, page).nodes.some(({ ref }) => refs.has(ref));
}

/** What an action names. The tree can answer for a selector by text. */
function aimOf({ type, target, text }: Action): Target | undefined {
  if (target == null) return type === 'wait' && text ? { kind: 'words', readings: [{ name: text }] } : undefined;
  const parsed = parseTarget(target);
  return parsed.kind === 'selector' && parsed.engine === 'text' ? parseTarget(parsed.body) : parsed;
}
