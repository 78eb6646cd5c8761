// Which of the words that a step brought tell of an error, by how they are drawn and by what they say.
import { CONTROL_ROLES, PICTURE_ROLES } from '../../../model/roles.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { MessageLook } from '../../../sources/probe/protocol.js';
import { formOf, meaningOf, reportsDeed, symbolTone } from './wording.js';

/** A text or a control, and where it stands. */
export interface Line {
  node: TreeNode;
  words: string;
  /** It is a button, a link or a field, or part of one. */
  isControl: boolean;
  /** It is one of several things in a row or a list item. */
  inRecord: boolean;
  /** The innermost alert that it is in, or else itself. */
  whole: TreeNode;
}

/** What came with a message. */
export interface Setting {
  /** How many texts are new. */
  texts: number;
  /** What came asks for a decision, with a red button or a dialog of several, so its red is a caution. */
  asks: boolean;
  hasFailedRequest: boolean;
  /** The action unfolded something, or brought a list to choose from. Such words are content, and no reply. */
  isOpened: boolean;
}

/** More new lines than this are a view, in which any word or colour may stand. */
const MAX_MESSAGE_LINES = 6;
export const MAX_MESSAGE_CHARS = 300;
/** It may be red, but whatever needs a record fails by itself. */
const EMPTY_LIST = /^(?:nothing|no (?:results?|matches|items|entries|records|data))(?: (?:was |were )?found)?[.!]?$/i;
const RECORD_ROLES = new Set(['row', 'listitem', 'article']);

export function linesOf(root: TreeNode): Line[] {
  const lines: Line[] = [];
  const stack = [{ node: root, isControl: false, inRecord: false, alert: undefined as TreeNode | undefined }];
  for (let at = stack.pop(); at; at = stack.pop()) {
    const { node } = at;
    const children = node.children ?? [];
    // An icon's name is ours, and nothing that the page says.
    const isIcon = node.role === 'clickable' && node.name?.endsWith(' icon') === true;
    const isControl = at.isControl || isIcon || CONTROL_ROLES.has(node.role);
    const alert = node.role === 'alert' ? node : at.alert;
    const inRecord = at.inRecord || (RECORD_ROLES.has(node.role) && children.length > 1);
    if (node.name && children.length === 0 && node !== root && !PICTURE_ROLES.has(node.role))
      lines.push({ node, words: node.name, isControl, inRecord, whole: alert ?? node });
    for (const child of children.toReversed()) stack.push({ node: child, isControl, inRecord, alert });
  }
  return lines;
}

/** By their words, since a form that is posted back, or a view that is drawn again, is all new nodes. */
export function newLines(before: readonly Line[], after: readonly Line[]): Line[] {
  const gained = new Map<string, number>();
  for (const { words } of after) gained.set(words, (gained.get(words) ?? 0) + 1);
  for (const { words } of before) gained.set(words, (gained.get(words) ?? 0) - 1);
  const said = new Map(before.map(({ node, words }) => [node.ref, words]));
  return after.filter(({ node, words }) => (gained.get(words) ?? 0) > 0 && said.get(node.ref) !== words);
}

/** What has been entered in the page's fields. A preview, a new item or a heading over results repeats it. */
export function valuesIn(root: TreeNode): string[] {
  return [...descendants(root)].flatMap(({ value }) => (value && meaningOf(value) ? value : []));
}

/** The words of failure that only repeat a target: the title of what it opened, or "rejected" after "Reject". */
export function echoesOf({ role, name }: { role: string; name: string }, lines: readonly Line[]): string[] {
  if (meaningOf(name)) return role === 'button' ? [] : [name];
  const verbs = name.toLowerCase().match(/\p{L}{5,}/gu) ?? [];
  const words = lines.flatMap((line) => line.words.match(/\p{L}+/gu) ?? []);
  return words.filter((word) => verbs.some((verb) => word.toLowerCase().startsWith(verb)) && meaningOf(word));
}

export function isErrorMessage(line: Line, look: MessageLook, setting: Setting, typed: readonly string[]): boolean {
  const { words, node, inRecord } = line;
  const meaning = meaningOf(typed.reduce((rest, value) => rest.replace(value, ' '), words));
  const form = formOf(words);
  const tones = [look.icon ?? symbolTone(words), look.text, look.box];
  const tone = tones.find(Boolean);
  if (meaning === 'success' || tone === 'success' || (tone === 'notice' && !tones.includes('error'))) return false;

  // The star of a required field is red.
  if (/\p{L} ?\*$/u.test(words) && !meaning) return false;
  if (EMPTY_LIST.test(words)) return false;
  const isRed = tones.includes('error') && !look.brandRed;
  const isWorded = meaning === 'failure';
  const standsOut = look.announced || look.floats;
  const isAlarming = isRed || look.brandRed || look.errorClass;
  if ((form === 'figure' || form === 'question') && !isWorded && !(meaning && isAlarming)) return false;
  // A status, in a table or on a badge, describes its record and not the action.
  const isStatus = inRecord || look.besideText || look.pill;
  if (isStatus && !standsOut && !(look.field && !look.pill))
    return form === 'sentence' && setting.texts <= 2 && (isRed || (isWorded && !inRecord));

  if (setting.texts > MAX_MESSAGE_LINES || setting.asks || setting.isOpened) {
    if (isWorded) return !!(isAlarming || standsOut || (setting.hasFailedRequest && node.role === 'heading'));
    if (setting.asks || !isRed) return false;
    const isBanner = look.tinted && form === 'sentence' && node.role !== 'heading' && tones.filter(Boolean).length > 1;
    return !!(
      look.announced ||
      isBanner ||
      (look.errorClass && form !== 'word') ||
      (look.field && form === 'sentence')
    );
  }
  if (isWorded) return true;
  if (meaning === 'demand' && (isAlarming || standsOut || tone === 'warning' || setting.hasFailedRequest)) return true;
  if (look.field && isAlarming) return true;
  if (!isRed) return !!look.errorClass && tone === undefined && form !== 'word';
  return !!standsOut || look.errorClass || form === 'sentence' || (form === 'phrase' && node.role !== 'heading');
}

/** Whether new words are the page's answer to an action, and no part of a view: "Saved", in a toast or a banner. */
export function isReply(
  { words, node, inRecord }: Line,
  look: MessageLook,
  { texts, asks, isOpened }: Setting,
): boolean {
  const form = formOf(words);
  if (inRecord || asks || look.field || form === 'question' || /(?:…|\.\.\.)$/.test(words)) return false;
  const isGreen = [look.icon ?? symbolTone(words), look.text, look.box].includes('success');
  const isWorded = meaningOf(words) === 'success';
  if (isWorded && (look.announced || look.floats)) return true;
  if (isOpened || form === 'figure') return false;
  if (look.announced || node.role === 'status') return true;
  if (texts <= MAX_MESSAGE_LINES)
    return isWorded || isGreen || reportsDeed(words) || (look.floats === true && texts <= 2);
  return (
    form !== 'word' &&
    !look.besideText &&
    (isWorded ? isGreen || form === 'sentence' : isGreen && !look.pill && look.tinted === true)
  );
}
