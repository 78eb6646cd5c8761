// What nodes say and do, and how one row or card is told from another, in any language.

import { isDialog } from '../../../model/node-kinds.js';
import { hasRecordRole } from '../../../model/record.js';
import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { DURATIONS, maskAges } from '../../wording/ages.js';

export const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);
export const MESSAGE_ROLES = new Set(['alert', 'status', 'tooltip', 'timer', 'progressbar']);
/** A container that says more than this is a part of the page, and no record. */
export const MAX_RECORD_WORDS = 60;
const COUNT = /(?<![\p{L}\p{N}#]|\p{L}[-_/])\p{N}+/gu;
/** A count or an amount, as in "3 items", "(3)", "£21", "1-9 of 48" and "12:05". "Order 41" and "web-01" are names. */
export const QUANTITY =
  /(?<![\p{L}\d#]|\p{L}[-_/])(?:\d+ ?[-–] ?\d+ \p{L}+ [\d.,]+|\d+(?:[.,:/–]\d+)+|\d+(?= ?[%\p{Sc}]| \p{L})|(?<=[(\p{Sc}] ?)\d+)/gu;
/** As in "Invoice 7", "#53" and "web-01", and not in "Feb 14". */
const NUMBERED = /(?:#|\p{L}[-_/]?|\p{L}{4} )\d/u;

const wordCache = new WeakMap<TreeNode, string[]>();

/** The names in a node, in reading order; cut short once there are too many for a record. */
export function wordsOf(node: TreeNode): string[] {
  let words = wordCache.get(node);
  if (!words) {
    // A dropdown is known by what it shows, also while its list is open.
    const own = node.name ?? (node.children && node.role !== 'combobox' ? undefined : node.value);
    words = own ? [own] : [];
    for (const child of node.children ?? []) {
      if (words.length > MAX_RECORD_WORDS) break;
      words.push(...wordsOf(child));
    }
    wordCache.set(node, words);
  }
  return words;
}

export const hasControl = (node: TreeNode): boolean => node.control === true || !!node.children?.some(hasControl);
export const isNavigation = ({ role }: TreeNode): boolean => role === 'navigation' || role === 'search';
export const isPopup = (node: TreeNode): boolean => isDialog(node) || node.role === 'menu';

/** A link to an address does the same on every page, whatever stands around it. */
export function isPlainLink({ role, href }: TreeNode): boolean {
  return role === 'link' && href !== undefined && /^(\/|#!?\/|https?:|file:|mailto:)/.test(href);
}

/** Whether what it does may depend on what the page shows. The other controls only lead somewhere, or show more. */
export function acts(node: TreeNode, inNavigation = false): boolean {
  const { role, control, expanded } = node;
  if (!control || isPlainLink(node) || role === 'tab' || role === 'searchbox') return false;
  return role === 'button' ? expanded !== false : !inNavigation;
}

export function hasButton(nodes: readonly TreeNode[] = [], except: readonly string[] = []): boolean {
  const isButton = (node: TreeNode): boolean => acts(node) && !FIELD_ROLES.has(node.role) && !except.includes(node.ref);
  return nodes.some((node) => isButton(node) || (!isNavigation(node) && hasButton(node.children, except)));
}

/** A node's text or value, without ages, durations, or the counts in a control's name. "web-01" has no count. */
export function stableText({ role, name = '', value = '', datetime, control }: TreeNode): string {
  const text = datetime ?? maskAges((FIELD_ROLES.has(role) ? value : name).replace(DURATIONS, ''), '');
  return control && !FIELD_ROLES.has(role) ? text.replace(COUNT, '') : text;
}

/** What a node says apart from its buttons' names. */
export function plainWordsOf(node: TreeNode): string[] {
  return [...descendants(node)].flatMap((inner) => plainWordOf(inner) ?? []);
}

export function plainWordOf({ role, name, value }: TreeNode): string | undefined {
  return FIELD_ROLES.has(role) ? value : role === 'button' ? undefined : name;
}

/** A text that names something by a number, without its counts and ages. */
function numberedName(node: TreeNode): string | undefined {
  if (node.datetime || FIELD_ROLES.has(node.role) || node.role === 'button') return undefined;
  const text = maskAges(node.name?.replace(DURATIONS, '') ?? '', '').replace(QUANTITY, '');
  return NUMBERED.test(text) ? text : undefined;
}

/** The page itself says which part it is, whatever it holds. */
const isNamedPart = ({ role, name }: TreeNode): boolean =>
  (role === 'region' || role === 'navigation') && name !== undefined;

function shapeOf({ role, children = [] }: TreeNode): string {
  return `${role}:${children.map((child) => child.role)}`;
}

function roughShapeOf({ role, children = [] }: TreeNode): string {
  return `${role === 'clickable' ? 'group' : role}:${[...new Set(children.map((child) => child.role))].slice(0, 2)}`;
}

/** The nodes under one parent, as they were or as they are. */
export class Siblings {
  #words: Map<string, string[]> | undefined;
  #byShape: Map<string, TreeNode[]> | undefined;
  #byRoughShape: Map<string, TreeNode[]> | undefined;

  static readonly #byParent = new WeakMap<TreeNode, Siblings>();

  /** The children of a published node. */
  static in(parent: TreeNode | undefined): Siblings {
    const siblings = (parent && Siblings.#byParent.get(parent)) ?? new Siblings(parent?.children ?? []);
    if (parent) Siblings.#byParent.set(parent, siblings);
    return siblings;
  }

  constructor(readonly nodes: readonly TreeNode[]) {}

  /** A row, an item, or one of several cards that are built alike. */
  isRecord(node: TreeNode): boolean {
    if (wordsOf(node).length > MAX_RECORD_WORDS || !node.children || isNamedPart(node)) return false;
    if (hasRecordRole(node) || node.role === 'treeitem') return true;
    this.#byShape ??= groupBy(this.nodes, shapeOf);
    return (this.#byShape.get(shapeOf(node))?.length ?? 0) > 1 && hasControl(node);
  }

  /** Also a row that is built a little differently, as one with a label more or under the pointer is. */
  mayBeRecord(node: TreeNode): boolean {
    if (this.isRecord(node)) return true;
    if (wordsOf(node).length > MAX_RECORD_WORDS || !node.children?.some(hasControl) || isNamedPart(node)) return false;
    this.#byRoughShape ??= groupBy(this.nodes, roughShapeOf);
    const isInSeries = node.role === 'clickable' || (this.#byRoughShape.get(roughShapeOf(node))?.length ?? 0) > 1;
    return isInSeries && node.children.some((child) => !hasControl(child) || child.role === 'link');
  }

  /** A record with its own words and buttons. */
  isListed(node: TreeNode): boolean {
    return this.isRecord(node) && hasButton([node]) && plainWordsOf(node).length > 0;
  }

  /** The words of a node that none of the others has. A sign such as "★" is a state, which any of them may have next. */
  ownWordsOf(node: TreeNode): string[] {
    const distinctIn = (it: TreeNode): string[] => [...new Set(wordsOf(it))];
    this.#words ??= groupBy(this.nodes.flatMap(distinctIn), String);
    return distinctIn(node).filter((word) => this.#words?.get(word)?.length === 1 && /[\p{L}\p{N}]/u.test(word));
  }

  /** The words that tell this record from the others: its first such word, unless that only counts the rows. */
  identityOf(node: TreeNode): string[] {
    const distinctive = this.ownWordsOf(node);
    const [first] = distinctive;
    if (first === undefined) return wordsOf(node);
    if (/\p{L}/u.test(first) || !this.#countsRows(node, first)) return [first];
    return distinctive.length > 1 ? distinctive.slice(0, 2) : wordsOf(node);
  }

  /** Whether `later` is still the record that `node`, one of these siblings, was. `actedOn` may be a field in it. */
  isSameRecord(node: TreeNode, later: TreeNode, actedOn?: string): boolean {
    // A record that is being edited has its words in fields.
    const values = [...descendants(later)].flatMap(({ value }) => value || []);
    const now = new Set([...wordsOf(later), ...values]);
    const kept = (word: string): boolean => now.has(word);
    const edited = [...descendants(node)].find(({ ref, role }) => ref === actedOn && FIELD_ROLES.has(role));
    // A blank row of a form has only its fields' values to be known by, and the one that was just set says nothing.
    const others = wordsOf(node).filter((word) => word !== edited?.value);
    if (wordsOf(node).every(kept) || (others.length > 0 && others.every(kept))) return true;
    if (!this.identityOf(node).every(kept)) return false;
    // A row with nothing to act on may be a property of the page's record, whose value has changed.
    return !hasControl(node) || (this.keepsOwnTexts(node, later) && !this.#isRenumbered(node, later));
  }

  /** Without a record's buttons, which come and go with the pointer, unless it has nothing else. */
  ownTextsOf(node: TreeNode): string[] {
    const [own, plain] = [this.ownWordsOf(node), this.mayBeRecord(node) ? plainWordsOf(node) : []];
    return own.some((it) => plain.includes(it)) ? own.filter((it) => plain.includes(it)) : own;
  }

  /** Two mails from one sender open alike, so only one text, or a small part, may go. Figures and ages move on. */
  keepsOwnTexts(node: TreeNode, later: TreeNode): boolean {
    const texts = this.ownTextsOf(node).filter((it) => /^\P{N}+$|\p{L}{4}/u.test(maskAges(it, '0')));
    const now = [...descendants(later)].flatMap(({ name, value }) => [name, value]);
    const lost = texts.filter((it) => !now.includes(it));
    return lost.length < 2 || lost.join('').length * 4 < texts.join('').length;
  }

  /** "Invoice 8" where "Invoice 7" stood is the next record, however much else they share. */
  #isRenumbered(node: TreeNode, later: TreeNode): boolean {
    const own = this.ownWordsOf(node);
    const before = [...descendants(node)].flatMap((it) => (own.includes(it.name ?? '') && numberedName(it)) || []);
    const after = [...descendants(later)].flatMap((it) => numberedName(it) ?? []);
    return before.some((was) => !after.includes(was) && after.some((now) => maskDigits(now) === maskDigits(was)));
  }

  #countsRows(node: TreeNode, word: string): boolean {
    const position = /^\D?(\d{1,4})\D?$/.exec(word)?.[1];
    return position !== undefined && Math.abs(Number(position) - this.nodes.indexOf(node)) <= 1;
  }
}
