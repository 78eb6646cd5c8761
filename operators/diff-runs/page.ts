// A state as lines with no refs in them, which is what two runs can have in common.
import type { PageState } from '../../model/state.js';
import { maskDigits, printable, quoted } from '../../model/text.js';
import type { TreeNode } from '../../model/tree.js';
import { maskAges } from '../wording/ages.js';
import { DURATIONS } from '../wording/churn.js';
import { dialogWords } from '../wording/event.js';
import { states, title } from '../wording/node.js';
import { isWrapper } from '../wording/roles.js';
import { STAMP_PATTERN } from './stamps.js';

export interface Line {
  role: string;
  /** For a person. */
  text: string;
  /** What is compared: the text without what is ignored. Empty if that leaves nothing. */
  key: string;
  /** Its name and value. */
  words: string;
  depth: number;
  /** It is in an alert or a status. */
  isMessage: boolean;
}

/** Takes out of a text what the user has asked to ignore. */
export type Scrub = (text: string) => string;

const FACTS = ['url', 'title', 'dialog', 'tabs', 'modal', 'focus'] as const;
const ONLY_STAMPS = new RegExp(
  `^(?:${STAMP_PATTERN})(?:(?:,| at)? (?:${STAMP_PATTERN}))?(?: [a-z]{2,4}(?:[+-][\\d:]+)?)?$`,
  'i',
);
const TOOK = new RegExp(String.raw`(?<=\b(?:took|in) )(?:${DURATIONS.source})`, 'g');

export class Page {
  #paths: string[] | undefined;
  readonly #places = new WeakMap<Page, Map<string, boolean>>();

  constructor(
    readonly url: string,
    /** What is known of the page beside its tree. Their `role` is one of `FACTS`. */
    readonly facts: readonly Line[],
    /** One for each node under the root, in reading order. */
    readonly lines: readonly Line[],
    /** The indexes of the lines at and under which the page changes by itself. */
    readonly noise: readonly number[],
    readonly time: number | undefined,
  ) {}

  shows(text: string): boolean {
    return this.url.includes(text) || this.lines.some(({ key }) => key.includes(text));
  }

  /** Where a line stands, by its position at each level. The path of a line begins with those of its containers. */
  pathOf(index: number): string {
    if (!this.#paths) {
      const positions: number[] = [];
      this.#paths = this.lines.map(({ depth }) => {
        positions.length = depth + 1;
        positions[depth] = (positions[depth] ?? -1) + 1;
        return `${positions.join('.')}.`;
      });
    }
    return this.#paths[index] as string;
  }

  /** Whether this page has a line of the same role where `other` has this one, among as many siblings. */
  hasPlaceOf(other: Page, index: number): boolean {
    const path = other.pathOf(index);
    let answer = this.#places.get(other)?.get(path);
    if (answer === undefined) {
      const { depth, role } = other.lines[index] as Line;
      const parent = path.replace(/\d+\.$/, '');
      const level = (page: Page): Line[] =>
        page.lines.filter((it, at) => it.depth === depth && page.pathOf(at).startsWith(parent));
      const own = level(this);
      answer = own.length === level(other).length && own[Number.parseInt(path.slice(parent.length), 10)]?.role === role;
      this.#places.set(other, (this.#places.get(other) ?? new Map()).set(path, answer));
    }
    return answer;
  }

  /** For each line, the index of the nearest compared line that holds it, or -1. */
  holders(): number[] {
    const open: number[] = [];
    return this.lines.map(({ depth, key }, index) => {
      const holder = open[depth - 1] ?? -1;
      open[depth] = key ? index : holder;
      return holder;
    });
  }

  /** The row or item that a line is in, by its first words. */
  recordOf(index: number): string | undefined {
    for (let at = index, depth = this.lines[index]?.depth ?? 0; at >= 0; at--) {
      const line = this.lines[at] as Line;
      if (line.depth >= depth) continue;
      depth = line.depth;
      if (!['row', 'listitem', 'article'].includes(line.role)) continue;
      const end = this.lines.findIndex((it, next) => next > at && it.depth <= depth);
      const words = this.lines.slice(at, end < 0 ? undefined : end).flatMap((it) => it.words || []);
      return quoted(words.join(' '), 50);
    }
    return undefined;
  }
}

/** Reads the states of one run. Its pages share the lines that they have in common. */
export class PageReader {
  readonly #lines = new Map<string, Line>();

  constructor(readonly scrub: Scrub) {}

  read(state: PageState, noisyRefs: ReadonlySet<string>, time: number | undefined): Page {
    const [lines, noise]: [Line[], number[]] = [[], []];
    const stack = [{ node: state.tree, depth: -1, isMessage: false, inFooter: false }];
    let focused: TreeNode | undefined;
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { node, depth } = next;
      const isMessage = next.isMessage || node.role === 'alert' || node.role === 'status';
      const inFooter = next.inFooter || node.role === 'contentinfo';
      if (node.ref === state.focused_ref) focused = node;
      if (depth >= 0 && noisyRefs.has(node.ref)) noise.push(lines.length);
      const age = ageIn(node);
      if (depth >= 0) lines.push(this.#lineOf(age ? { ...node, name: age.name } : node, depth, isMessage, inFooter));
      if (age) lines.push(this.#lineOf({ ref: age.ref, role: 'group' }, depth + 1, isMessage, inFooter));
      for (const child of (!age && node.children?.toReversed()) || [])
        stack.push({ node: child, depth: depth + 1, isMessage, inFooter });
    }
    return new Page(state.url, this.#factsOf(state, focused), lines, noise, time);
  }

  #lineOf(node: TreeNode, depth: number, isMessage: boolean, inFooter: boolean): Line {
    const text = isWrapper(node) ? '' : wordsFor(node);
    const id = `${depth} ${isMessage} ${inFooter} ${node.datetime !== undefined} ${text}`;
    let line = this.#lines.get(id);
    if (!line) {
      const [name, value, href] = [node.name, node.value, node.href].map((it) => it && this.scrub(it));
      // The one number in a text with a `datetime` is an age.
      const timeless = node.datetime ? maskDigits(name ?? '').replace('#', '1') : name;
      const kept = { ...node, name: timeless?.replace(inFooter ? DURATIONS : TOOK, '#'), value, href };
      const isIgnored = text === '' || (Boolean(node.name) && !name?.trim());
      const key = isIgnored ? '' : this.scrub(wordsFor(kept));
      line = { role: node.role, text, key, words: [name, value].filter(Boolean).join(' '), depth, isMessage };
      this.#lines.set(id, line);
    }
    return line;
  }

  #factsOf({ url, title: name, dialog, tabs, modal }: PageState, focused: TreeNode | undefined): Line[] {
    const wording = (scrub: Scrub): Record<(typeof FACTS)[number], string | undefined> => ({
      url: printable(scrub(url)),
      title: `title ${quoted(scrub(name))}`,
      dialog: dialog && `${dialogWords({ ...dialog, message: scrub(dialog.message) })} is open`,
      tabs: tabs && `tab ${tabs.findIndex(({ active }) => active) + 1} of ${tabs.length}`,
      modal: modal && 'a modal blocks the page',
      focus: focused && `focus on ${title({ ...focused, name: scrub(focused.name ?? '') }, Infinity, false)}`,
    });
    const [texts, keys] = [wording((it) => it), wording(this.scrub)];
    return FACTS.map((role) => {
      const [text = '', key = ''] = [texts[role], keys[role]];
      return { role, text, key: this.scrub(key), words: '', depth: 0, isMessage: false };
    });
  }
}

/** The age that an element shows, if its name is only the same moment as a date. A tooltip may come at any time. */
export function ageIn({ name, children }: TreeNode): TreeNode | undefined {
  const [only] = children ?? [];
  if (!name || children?.length !== 1 || !only?.name || only.children || only.control) return undefined;
  return ONLY_STAMPS.test(name) && (only.datetime || maskAges(only.name, '').trim() === '') ? only : undefined;
}

function wordsFor(node: TreeNode): string {
  const told = { ...node, caret_line: undefined, scrollable: undefined, href: undefined };
  const href = node.href === undefined ? '' : ` href ${printable(node.href)}`;
  return title(told, Infinity, false) + states(told, { full: true }) + href;
}
