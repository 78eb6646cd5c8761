// Gives refs back to what was hidden and has returned, if it still stands for the same thing.
import { hasRecordRole } from '../../../model/record.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { isSameButForAge } from '../../wording/ages.js';
import { described } from '../../wording/node.js';
import type { RawNode } from '../raw-tree.js';
import { contentOf } from './matching.js';
import { acts, hasControl, isPopup, MAX_RECORD_WORDS, wordsOf } from './records.js';

export const MAX_HIDDEN_NODES = 10_000;
const LIST_ROLES = new Set(['list', 'table', 'grid', 'treegrid', 'tree', 'rowgroup', 'feed']);

/** A node in one version of the page, and its containers, the nearest first. */
interface Place {
  node: TreeNode;
  around: TreeNode[];
}

/** A node that has left the page, as it was last published. */
interface Absent extends Place {
  raw: RawNode;
  /** Its document's root. Another root means another document, in which ids start again. */
  root: RawNode | undefined;
  /** The address at which it was last shown. */
  url: string | undefined;
  /** What was acted on when it appeared. */
  opener: Place | undefined;
  /** Set if the page may build it anew, as frameworks do with a tab's content. */
  content?: string;
}

/** A publication whose refs are not yet given out. */
export interface Publication {
  drafts: ReadonlyMap<TreeNode, RawNode>;
  /** Also the holder that has just been removed. */
  holders: ReadonlyMap<string, RawNode>;
  actedOn: string | undefined;
  /** The address at which the agent was last shown the page. */
  shownUrl: string | undefined;
}

/** An element that has come back, and why it is not given its ref again, if it is not. */
export interface Verdict {
  old: TreeNode;
  raw: RawNode;
  /** The page on which it was last shown. */
  page: TreeNode;
  refusal?: string;
}

type IsOnPage = (ref: string) => boolean;

const addressOf = ({ tree, id }: RawNode): string => `${tree.key} ${id}`;
/** A row that was deleted and one that is added later are two records, even if they read the same. */
const mayBeRebuilt = (node: TreeNode): boolean => hasControl(node) && !hasRecordRole(node);

/** Keeps the refs of what has left the page, for when it comes back. */
export class HiddenRefs {
  readonly #byRef = new Map<string, Absent>();
  readonly #byAddress = new Map<string, Absent>();
  /** Null where two have the same content, so that neither can be told. */
  readonly #byContent = new Map<string, Absent | null>();
  readonly #openers = new WeakMap<RawNode, Place>();

  mayBeBack(raw: RawNode): boolean {
    return this.#byAddress.has(addressOf(raw));
  }

  /** Its element is still in the document, so a namesake is another. */
  isHidden(ref: string): boolean {
    return this.#byRef.get(ref)?.raw.hidden === true;
  }

  /** What to tell an agent that acts on this ref, if its element is still in the document but not shown. */
  describe(ref: string, isOnPage: IsOnPage): string | undefined {
    const absent = this.#byRef.get(ref);
    if (!absent?.raw.hidden || absent.raw.tree.root !== absent.root) return undefined;
    const opener = absent.opener?.node;
    const hint = opener && isOnPage(opener.ref) ? `; ${described(opener)} showed it` : '';
    return `${described(absent.node)} is hidden now${hint}`;
  }

  /** The ref has a holder again, or is retired. */
  release(ref: string): void {
    const absent = this.#byRef.get(ref);
    if (!absent) return;
    this.#byRef.delete(ref);
    if (this.#byAddress.get(addressOf(absent.raw)) === absent) this.#byAddress.delete(addressOf(absent.raw));
    if (absent.content) this.#byContent.delete(absent.content);
  }

  /** Finds what has come back between two versions of a page, and then notes what has left. */
  review(old: TreeNode, now: TreeNode, publication: Publication): Verdict[] {
    const verdicts = this.#returns(now, publication);
    this.#noteDepartures(old, publication);
    for (const ref of this.#byRef.keys()) {
      if (this.#byRef.size - verdicts.length <= MAX_HIDDEN_NODES) break;
      this.release(ref);
    }
    return verdicts;
  }

  #noteDepartures(root: TreeNode, { drafts, holders, shownUrl: url }: Publication): void {
    const changed = new Set(drafts.values());
    const pending: Place[] = [{ node: root, around: [] }];
    for (let parent = pending.pop(); parent; parent = pending.pop()) {
      const isParentGone = holders.get(parent.node.ref)?.removed;
      const around = [parent.node, ...parent.around];
      for (const node of parent.node.children ?? []) {
        const raw = holders.get(node.ref);
        if (raw && changed.has(raw)) pending.push({ node, around });
        if (!raw?.removed || !raw.tree.root) continue;
        const absent: Absent = { node, around, raw, root: raw.tree.root, url, opener: this.#openers.get(raw) };
        if (!isParentGone && !raw.hidden && mayBeRebuilt(node)) {
          absent.content = `${raw.tree.key} ${contentOf(node)}`;
          this.#byContent.set(absent.content, this.#byContent.has(absent.content) ? null : absent);
        }
        this.#byRef.set(node.ref, absent);
        if (!raw.cleared) this.#byAddress.set(addressOf(raw), absent);
        pending.push(absent);
      }
    }
  }

  #returns(root: TreeNode, { drafts, holders, actedOn }: Publication): Verdict[] {
    const [target, ...containers] = holders.get(actedOn ?? '')?.lineage ?? [];
    const opener = target && { node: target, around: containers };
    const url = drafts.get(root)?.tree.address;
    const isOnPage = (ref: string): boolean => holders.get(ref)?.removed === false;
    const verdicts = new Map<RawNode, Verdict>();
    const taken = new Set<string>();
    const visit = (node: TreeNode, around: TreeNode[], outer: Verdict | undefined): void => {
      const raw = drafts.get(node);
      if (!raw) return;
      if (!raw.published && opener) this.#openers.set(raw, opener);
      const isNew = !raw.published && !raw.reserved && !verdicts.has(raw);
      const same = this.#byAddress.get(addressOf(raw));
      const was = isNew ? (same ?? this.#rebuiltAs(node, raw, opener)) : undefined;
      if (was && was.root === raw.tree.root && !taken.has(was.node.ref)) {
        const decide = (old: TreeNode, holder: RawNode, refusal?: string): void => {
          verdicts.set(holder, { old, raw: holder, page: was.around.at(-1) as TreeNode, refusal });
          taken.add(old.ref);
        };
        // Inside a container that is back, only a node's own words are in question.
        const isInReturned = outer !== undefined && outer.old === was.around[0];
        let refusal = whyOtherContent(was, node, url) ?? (isInReturned ? outer.refusal : undefined);
        if (!isInReturned && isMoved(was.around, around, isOnPage)) refusal ??= 'it came back in another place';
        if (!isInReturned && isOpenedForAnother(node, [was.opener, opener], isOnPage))
          refusal ??= 'it was opened for another record';
        if (same) decide(was.node, raw, refusal);
        // What was built anew has no ids to go by, so it is paired by position.
        if (!refusal && contentOf(was.node) === contentOf(node) && readsTheSame(was.node, node)) {
          const olds = descendants(was.node);
          for (const inner of descendants(node)) {
            const [old, holder] = [olds.next().value as TreeNode, drafts.get(inner)];
            const isFree = this.#byRef.has(old.ref) && !taken.has(old.ref);
            if (holder && isFree && !holder.published && !holder.reserved && !this.mayBeBack(holder))
              decide(old, holder);
          }
        }
      }
      const verdict = verdicts.get(raw);
      // The ledger gives the final refs. These only let what is inside tell where it is.
      node.ref = raw.published?.ref ?? (verdict && !verdict.refusal ? verdict.old.ref : '');
      const inside = [node, ...around];
      for (const child of node.children ?? []) visit(child, inside, verdict);
    };
    visit(root, [], undefined);
    for (const node of drafts.keys()) node.ref = '';
    return [...verdicts.values()];
  }

  /** New elements are taken for old ones only in a tab, a popup, or what the same control showed before. */
  #rebuiltAs(node: TreeNode, raw: RawNode, opener: Place | undefined): Absent | undefined {
    if (this.#byContent.size === 0 || !mayBeRebuilt(node)) return undefined;
    const was = this.#byContent.get(`${raw.tree.key} ${contentOf(node)}`) ?? undefined;
    if (was?.opener) return was.opener.node.ref === opener?.node.ref ? was : undefined;
    return opener?.node.role === 'tab' || node.role === 'tabpanel' || isPopup(node) ? was : undefined;
  }
}

function whyOtherContent({ node: old, url }: Absent, now: TreeNode, urlNow: string | undefined): string | undefined {
  if (url !== urlNow && [...descendants(now)].some((it) => acts(it))) return 'it came back at another address';
  const isSameKind = old.role === now.role && old.href === now.href && old.control === now.control;
  return isSameKind && saysTheSame(old, now) ? undefined : 'it came back with other words';
}

/** A list, or a part of the page, holds many things, and each is judged by itself. All else is one thing. */
function saysTheSame(old: TreeNode, now: TreeNode): boolean {
  if (LIST_ROLES.has(old.role)) return old.name === now.name;
  const isPart = old.role === 'tabpanel' || (wordsOf(old).length > MAX_RECORD_WORDS && !isPopup(old));
  const opening = (node: TreeNode): string => String(wordsOf(node).slice(0, node.name ? 2 : 1));
  return isPart ? opening(old) === opening(now) : readsTheSame(old, now);
}

/** A form may have been emptied, but other values in it are another record's. */
function readsTheSame(old: TreeNode, now: TreeNode): boolean {
  const worded = (root: TreeNode) => [...descendants(root)].filter(({ name, control }) => name || control);
  const [before, after] = [worded(old), worded(now)];
  return (
    before.length === after.length &&
    before.every((was, at) => {
      const node = after[at] as TreeNode;
      const isSameValue = !node.value || node.value === was.value;
      return (was.name === node.name || isSameButForAge(was, node)) && was.href === node.href && isSameValue;
    })
  );
}

/** Plain wrappers come and go with the number of things in them. Any other container must be the very same. */
function isMoved(before: TreeNode[], after: TreeNode[], isOnPage: IsOnPage): boolean {
  const refs = after.map(({ ref }) => ref);
  const home = before.find(({ ref }) => refs.includes(ref));
  if (!home) return true;
  const [left, entered] = [before.slice(0, before.indexOf(home)), after.slice(0, refs.indexOf(home.ref))];
  const isWrapper = ({ role, name }: TreeNode): boolean => role === 'group' && !name;
  return ![...left, ...entered].every(isWrapper) || left.some(({ ref }) => isOnPage(ref));
}

/** One "Are you sure?" serves every row, and only the button that opened it says which. */
function isOpenedForAnother(node: TreeNode, [then, now]: (Place | undefined)[], isOnPage: IsOnPage): boolean {
  if (then?.node.ref === now?.node.ref) return false;
  if (isPopup(node) || node.children?.some(isPopup)) return true;
  if (!then || !now) return false;
  const isInRecord = (opener: Place): boolean =>
    [opener.node, ...opener.around].some((it) => hasRecordRole(it) && wordsOf(it).length > 1);
  if (isInRecord(then) && isInRecord(now)) return true;
  const pathOf = (opener: Place): string => [opener.node, ...opener.around].map(({ role }) => role).join();
  const isBesideIt = isOnPage(then.node.ref) && then.around[0]?.ref !== now.around[0]?.ref;
  return pathOf(then) === pathOf(now) && (then.node.name === now.node.name || isBesideIt);
}
