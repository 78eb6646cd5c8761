// Text that comes and goes without being meant for anyone: the states that a page passes through.

import { firstRule, type Rules } from '../../../model/rules.js';
import { groupBy } from '../../../model/sequence.js';
import { type RawChange, type RawNode, wordedNodes } from '../raw-tree.js';

const MESSAGE_ROLES = new Set(['alert', 'alertdialog', 'status', 'log']);
const ITEM_ROLES = new Set(['listitem', 'row', 'treeitem', 'menuitem', 'article']);
/** How many new siblings of one role make a list: items, and anything else. */
const MIN_LIST = { items: 3, others: 5 };
/** A shorter piece of what is typed may be a word of any sentence. */
const MIN_ECHO_CHARS = 3;
/** What a loading page shows for longer than this, a person has read. */
const MAX_LOADING_MS = 2000;

const MAX_READ_PARTS = 50;
const MAX_ALT_CHARS = 60;
/** A toast has an "Undo" and a cross at most. */
const MIN_PANEL_CONTROLS = 3;
/** More new texts than this in one place are a view, and no message. */
const MAX_MESSAGE_TEXTS = 8;
/** The usual ways to say it without the dots. */
const BUSY_WORDS =
  /^(?:(?:Load|Search|Process|Sav|Send|Updat|Work)ing(?: (?:request|data|results|changes))?|(?:\w+ing, )?Please wait\W*)$/i;
/**
 * A few words that trail off, as "Sending message…" does in most languages, or one sentence of loading that does.
 * "Failed, retrying…" says more.
 */
const BUSY = /^(?:(?:[^\s.,:;!]+ ){0,3}[^\s.,:;!]+ ?|Loading [^.,:;!]+(?:, please wait ?)?)(?:…|\.{3})$/u;

/** Where a text stood when it appeared. */
export interface Setting {
  inMessage: boolean;
  inControl: boolean;
  inList: boolean;
  /** It came in one piece with several new controls. */
  inPanel: boolean;
  /** It came with a whole view, or was drawn again with one. */
  inView: boolean;
}

export interface Passing extends Setting {
  text: string;
  role: string;
  shownMs: number;
  /** Something else came as it went. */
  wasReplaced: boolean;
  /** Nothing else went with it. What gives way to something by itself, as a turned card does, was no menu or form. */
  isAlone?: boolean;
  /** More went with it than a message has, and as much came in their place. */
  wentWithView?: boolean;
  /** It is a button, and all that went with it were. */
  isAmongButtons?: boolean;
  /** Its document is new in this step. */
  inNewDocument: boolean;
  /** If it went while a field was being typed into, the values that the field had, in order. */
  typed: readonly string[] | undefined;
  /** It went during a `select`. */
  whileChoosing?: boolean;
  /** It was there when one action of a batch ended, and went with a later one. */
  stoodInBatch?: boolean;
  /** The texts that came in this step and have stayed. */
  staying: string;
}

const PASSING_RULES: Rules<[Passing]> = {
  'it echoed half of what was typed': ({ typed, text, staying }) => typed !== undefined && isEcho(text, typed, staying),
  'it has no words': ({ text, role }) => role === 'progressbar' || !/[\p{L}\p{N}\p{So}]/u.test(text),
  'it said that work was under way, and the result has come': ({ text, staying, wentWithView }) =>
    (staying !== '' || wentWithView === true) && (BUSY.test(text) || BUSY_WORDS.test(text)),
  'it was in a list or a calendar that followed the typing': (it) =>
    it.typed !== undefined &&
    !it.inMessage &&
    (it.inList || it.inPanel || it.inView || (it.role === 'heading' && it.wasReplaced)),
  'it was in a dropdown that select opened and closed': (it) =>
    it.whileChoosing === true && !it.inMessage && (it.inList || it.inControl || it.inPanel),
  'it was a menu, a form or a page that a batch went through': (it) =>
    it.stoodInBatch === true &&
    !it.inMessage &&
    !(it.isAlone && it.wasReplaced) &&
    (it.inControl || it.inList || it.inPanel || it.inView || it.inNewDocument || it.wentWithView === true),
  'it was a button that the pointer revealed': (it) => it.isAmongButtons === true && !it.inMessage && !it.wasReplaced,
  'it was the tooltip of an icon beside a form': (it) =>
    it.role === 'img' &&
    !it.inMessage &&
    it.text.length > MAX_ALT_CHARS &&
    (it.typed !== undefined || it.stoodInBatch === true),
  // A message leaves by itself. A placeholder gives way to something, and a control is moved or restyled away.
  'it was a stage of a loading page': (it) =>
    it.inNewDocument && it.shownMs < MAX_LOADING_MS && !it.inMessage && (it.wasReplaced || it.inControl),
};

export const isPassing = (passing: Passing): boolean => firstRule(PASSING_RULES, passing) !== undefined;

/** Makes a function that gives a node's setting. It holds for one patch. */
export function settingReader(changes: readonly RawChange[]): (node: RawNode) => Setting {
  const [added, removed] = (['added', 'removed'] as const).map((side) =>
    changes.flatMap((it) => (it.kind === 'children' ? it[side].slice(0, MAX_READ_PARTS) : [])),
  ) as [RawNode[], RawNode[]];
  // A page that is drawn again around its message brings the controls that it had.
  const had = new Set(removed.flatMap(wordedNodes).map(({ fields }) => fields.name));
  const isNewControl = ({ fields }: RawNode): boolean => fields.control === true && !had.has(fields.name);
  const panels = new Set(added.filter((it) => wordedNodes(it).filter(isNewControl).length >= MIN_PANEL_CONTROLS));
  const views = new Set(
    changes.flatMap((change) => {
      const came = change.kind === 'children' ? change.added.slice(0, MAX_READ_PARTS).flatMap(wordedNodes) : [];
      const again = came.filter(({ fields }) => had.has(fields.name));
      return came.length - again.length > MAX_MESSAGE_TEXTS ? came : came.length > MAX_MESSAGE_TEXTS ? again : [];
    }),
  );
  const newChildren = new Map<RawNode, Map<string | false, RawNode[]>>();
  const isListed = ({ parent, published, fields: { role } }: RawNode): boolean => {
    if (role === 'option') return true;
    if (!parent || published) return false;
    const byRole = newChildren.get(parent) ?? groupBy(parent.children, (it) => !it.published && it.fields.role);
    newChildren.set(parent, byRole);
    return (byRole.get(role)?.length ?? 0) >= (ITEM_ROLES.has(role) ? MIN_LIST.items : MIN_LIST.others);
  };
  return ({ path }) => ({
    inMessage: path.some(({ fields }) => MESSAGE_ROLES.has(fields.role)),
    inControl: path.some(({ fields }) => fields.control),
    inList: path.some(isListed),
    inPanel: path.some((it) => panels.has(it)),
    inView: path.some((it) => views.has(it)),
  });
}

/** `No results for "No"`, on the way to "Nor". What is said of the whole value is never an echo. */
function isEcho(text: string, typed: readonly string[], staying: string): boolean {
  const whole = typed.at(-1) ?? '';
  if (text.includes(whole)) return false;
  return typed.some((part) => {
    if (!part.trim() || !whole.startsWith(part)) return false;
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
      const [before, after] = [text.slice(0, at), text.slice(at + part.length)];
      const isQuoted = /["'\p{Pi}\p{Ps}]\s?$/u.test(before) && /^\s?["'\p{Pi}\p{Pf}\p{Pe}]/u.test(after);
      const isWord = !/[\p{L}\p{N}]$/u.test(before) && !/^[\p{L}\p{N}]/u.test(after);
      if (isQuoted || (isWord && part.length >= MIN_ECHO_CHARS) || staying.includes(before + whole + after))
        return true;
    }
    return false;
  });
}
