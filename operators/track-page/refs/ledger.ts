import type { Address } from '../../../model/capture.js';
import type { Reason } from '../../../model/happening.js';
import { isTextRef } from '../../../model/ref.js';
import type { Secrets } from '../../../model/secrets/secrets.js';
import { groupBy } from '../../../model/sequence.js';
import { quoted } from '../../../model/text.js';
import { descendants, type NodeFields, type TreeNode } from '../../../model/tree.js';
import { described } from '../../wording/node.js';
import { NodeMasks } from '../node-masks.js';
import type { RawNode } from '../raw-tree.js';
import { HiddenRefs, type Verdict } from './hidden.js';
import { type Matches, matchReplacements } from './matching.js';
import { addressOf, PastPages } from './page-loads.js';
import { acts, hasControl, Siblings } from './records.js';
import { recycledAmong, type Survivor } from './recycling.js';
import { onlyLeads, standInFor } from './stand-in.js';
import { affectedControls, type Context, controlsIn, nameTwoRecords, textOf } from './subject.js';

const MAX_RETIREMENTS = 5000;
const MAX_DATED_STEPS = 200;
const MAX_RESERVED_NODES = 30;
const MAX_REFS_A_REASON = 50;

/** Turns the probes' trees into the immutable, masked tree that operators see, and decides what each ref means. */
export class RefLedger {
  /** The refs of elements that are on screen and not in the tree. */
  decorations = new Map<string, Address>();
  /** The ref of the last action's target. */
  actedOn: string | undefined;
  readonly pastPages = new PastPages();
  readonly masks: NodeMasks;
  readonly hidden = new HiddenRefs();
  readonly #holders = new Map<string, RawNode>();
  /** The refs that no longer act although their elements are still there, each with what to tell the agent. */
  readonly #retired = new Map<string, string>();
  /** For each ref whose node has changed since the agent was last shown the page, the node as it was shown. */
  #asShown = new Map<string, TreeNode>();
  /** The same since the last action began, which may have read the page with a list open. */
  #beforeAction = new Map<string, TreeNode>();
  readonly #counters = { e: 0, t: 0 };
  /** The nodes being made in this publication. Their refs and children are still open to change. */
  #drafts = new Map<TreeNode, RawNode>();
  /** The targets of the actions since the agent was last shown the page: several, in a batch. */
  #targets: string[] = [];
  /** The page when the first of them was chosen. What differs from it is the batch's own work. */
  #batchStart: TreeNode | undefined;
  /** For each document's root, the page that the agent last saw. */
  readonly #shown = new WeakMap<RawNode, { tree: TreeNode; url: string | undefined }>();
  #root: RawNode | undefined;
  /** The address when the last action began. */
  #addressAtAction: string | undefined;
  /** The counters at each time that the agent was shown a page. */
  readonly #issuedBy: Record<'e' | 't', number>[] = [];
  #outdated = new Set<string>();
  readonly #reasons = new Map<string, Reason & { refs: string[] }>();

  constructor(
    private readonly secrets: Secrets,
    private readonly isNoise: (node: RawNode) => boolean = () => false,
  ) {
    this.masks = new NodeMasks(secrets);
  }

  noteTarget(ref: string | undefined): void {
    this.actedOn = ref;
    if (!ref) [this.#addressAtAction, this.#beforeAction] = [this.#root?.tree.address, new Map()];
    if (!ref) return;
    this.#targets.push(ref);
    this.#batchStart ??= this.#root?.published;
    // It was found by its name or a selector, on this page.
    this.pastPages.held.delete(ref);
  }

  /** Why refs were kept or retired since the last call. */
  takeReasons(): Reason[] {
    const reasons = [...this.#reasons.values()];
    this.#reasons.clear();
    return reasons;
  }

  holderOf(ref: string): RawNode | undefined {
    const holder = this.#holders.get(ref);
    return holder?.removed ? undefined : holder;
  }

  /** What has become of a ref that no node has now. */
  whyGone(ref: string): string {
    const why = this.hidden.describe(ref, (other) => this.holderOf(other) !== undefined) ?? this.#retired.get(ref);
    return why ?? (this.wasIssued(ref) ? `${ref} is no longer on the page` : `there is no ${ref}`);
  }

  /** Why a node's ref may not mean what the agent thinks: the page has changed in a way that it has not been told. */
  whyRefused(raw: RawNode): string | undefined {
    const [node, page] = [raw.published as TreeNode, raw.lineage.at(-1) as TreeNode];
    const { ref, name = '' } = node;
    if (this.pastPages.held.has(ref))
      return `${ref} was on an earlier page, and has not been shown on this one: look first, or use a name`;
    const seen = this.asShown(node);
    const start = this.#batchStart?.ref === page.ref ? this.#batchStart : page;
    // A dropdown that has opened has its options in its name.
    if (seen.name !== node.name && !this.isNoise(raw) && !(node.expanded && seen.expanded === false)) {
      const isBatchesWork = [...descendants(start)].some((it) => it.ref === ref && it.name === seen.name);
      // The batch may rename a control, but a button whose own press gave it all new words does something else.
      const isOtherButton = this.#targets.at(-1) === ref && node.role === 'button' && !shareAWord(seen.name, name);
      if (!isBatchesWork || isOtherButton)
        return `${described(seen)} has changed since you saw it: it is now ${quoted(name, 60)}`;
    }
    const between = affectedControls(this.asShown(page), start, this.#context([]));
    const inBatch = affectedControls(start, page, this.#context(this.#targets));
    const [, replaced] = [...between, ...inBatch].find(([control]) => control.ref === ref) ?? [];
    const [before, after] = replaced ? [textOf(replaced.old), replaced.now].map((it) => quoted(it, 60)) : [];
    return replaced && `${described(seen)} may act on something else: ${before} has become ${after} since you saw it`;
  }

  standInFor(ref: string): TreeNode | undefined {
    const [shown, page] = [this.#root && this.#shown.get(this.#root), this.#root?.published];
    if (!shown || !page || this.holderOf(ref) || this.hidden.isHidden(ref)) return undefined;
    const old = [...descendants(shown.tree)].find((node) => node.ref === ref);
    const standIn = old && standInFor(old, shown.tree, page);
    if (!standIn || onlyLeads(standIn, page)) return standIn;
    const affected = [...affectedControls(shown.tree, page, this.#context(this.#targets)).keys()];
    return shown.url !== this.#root?.tree.address || affected.some((node) => node.ref === ref) ? undefined : standIn;
  }

  wasIssued(ref: string): boolean {
    const counter = isTextRef(ref) ? this.#counters.t : this.#counters.e;
    return Number(ref.slice(1)) <= counter && Number(ref.slice(1)) > 0;
  }

  newRef(prefix: 'e' | 't' = 'e'): string {
    return `${prefix}${++this.#counters[prefix]}`;
  }

  /** Gives refs ahead of publication to a few nodes that have just come, so that their arrival can name them. */
  reserve(arrivals: readonly RawNode[]): void {
    const nodes = new Set(arrivals);
    for (const node of nodes) {
      for (const child of node.children) nodes.add(child);
      if (nodes.size > MAX_RESERVED_NODES) return;
    }
    for (const node of nodes)
      if (!node.published && !this.hidden.mayBeBack(node)) node.reserved ??= this.#refFor(node.fields);
  }

  asShown(node: TreeNode): TreeNode {
    return this.#asShown.get(node.ref) ?? node;
  }

  /** The agent has been shown the page as it is, or just these refs. */
  markShown(refs?: readonly string[]): void {
    if (refs) for (const ref of refs) this.#asShown.delete(ref);
    else {
      [this.#asShown, this.#beforeAction, this.#targets, this.#batchStart] = [new Map(), new Map(), [], undefined];
      const root = this.#root;
      if (root?.published) this.#shown.set(root, { tree: root.published, url: root.tree.address });
      if (this.#issuedBy.push({ ...this.#counters }) > MAX_DATED_STEPS) this.#issuedBy.shift();
    }
  }

  /** The tree under `root` now, at the cost of what has changed. A new document with a `url` takes over earlier refs. */
  publish(root: RawNode, url?: string): TreeNode {
    this.secrets.settlePartials();
    this.#root = root;
    const returns = this.#publish(root, url);
    this.#outdated = new Set(this.#outdatedIn(root, returns).flatMap((node) => (acts(node) ? node.ref : [])));
    for (const ref of this.#outdated) this.holderOf(ref)?.touch();
    if (root.dirty) this.#publish(root);
    this.#outdated.clear();
    return root.published as TreeNode;
  }

  /** The controls that were read on another record's view: at another address, under another title, or before they hid. */
  #outdatedIn(root: RawNode, returns: Verdict[]): TreeNode[] {
    const [shown, tree, url] = [this.#shown.get(root), root.published as TreeNode, root.tree.address];
    if (!shown) return [];
    const isNewAddress = shown.url !== url;
    const context = { ...this.#context(this.#targets), isNewAddress, isPageWideOnly: !isNewAddress };
    const controls = nameTwoRecords(shown.url, url) ? controlsIn(shown.tree, this.#targets) : [];
    for (const control of affectedControls(shown.tree, tree, context).keys())
      if (isNewAddress || !this.#targets.includes(control.ref)) controls.push(control);
    for (const [page, verdicts] of groupBy(returns, (it) => it.page)) {
      const affected = affectedControls(page, tree, this.#context([]));
      for (const { old } of verdicts) if (affected.has(old)) controls.push(old);
    }
    return controls;
  }

  #context(targets: readonly string[]): Context {
    const stepOf = (ref: string): number =>
      this.#issuedBy.findLastIndex((counters) => counters[isTextRef(ref) ? 't' : 'e'] < Number(ref.slice(1)));
    return {
      targets,
      isNoise: (ref) => [this.#holders.get(ref)].some((holder) => holder && this.isNoise(holder)),
      cameAfter: (ref, other) => stepOf(ref) > stepOf(other),
    };
  }

  /** Returns what has come back from being hidden. */
  #publish(root: RawNode, url?: string): Verdict[] {
    const tree = this.#draft(root);
    const shownUrl = this.#shown.get(root)?.url ?? root.tree.address;
    const publication = { drafts: this.#drafts, holders: this.#holders, actedOn: this.actedOn, shownUrl };
    const returns = root.published ? this.hidden.review(root.published, tree, publication) : [];
    for (const { old, raw, refusal } of returns) if (!refusal) Object.assign(raw, { reserved: old.ref, isBack: true });
    const { address } = root.tree;
    if (url !== undefined && !root.published) this.#carry(tree, url, false, returns);
    else if (url !== undefined && address && addressOf(address) !== addressOf(this.#addressAtAction ?? address))
      this.#carry(tree, this.secrets.mask(address), true, returns);
    if (this.#drafts.has(tree)) this.#settle(tree, root.published);
    for (const { old, raw, refusal = 'it came back in a reused element' } of returns) {
      if (raw.published?.ref === old.ref) this.#explain('kept', 'it was hidden, and is back', old);
      else if (raw.published) this.#retire(old, raw.published, refusal);
    }
    this.#drafts = new Map();
    return returns;
  }

  /** Call after `publish`, which may hand their refs on. */
  forget(removed: readonly RawNode[]): void {
    for (const node of removed) {
      const ref = node.published?.ref;
      if (node.removed && ref !== undefined && this.#holders.get(ref) === node) this.#holders.delete(ref);
    }
  }

  #draft(raw: RawNode): TreeNode {
    if (raw.published && !raw.dirty) return raw.published;
    const node: TreeNode = { ref: '', ...this.masks.masked(raw) };
    if (raw.fields.role === 'iframe' && !raw.embedded) node.unreadable = true;
    this.masks.findPieces(raw);
    if (raw.content.length > 0) node.children = raw.content.map((child) => this.#draft(child));
    raw.dirty = false;
    if (raw.embedded) raw.embedded.dirty = false;
    this.#drafts.set(node, raw);
    return node;
  }

  /** Reserves for new elements the refs that they had on an earlier page. Those that were only hidden have been judged. */
  #carry(tree: TreeNode, url: string, isRoute: boolean, returns: Verdict[]): void {
    const judged = new Set(returns.flatMap(({ old, raw }) => [old.ref, raw]));
    const mayPass = (now: TreeNode, { ref }: TreeNode): boolean => {
      const raw = this.#drafts.get(now);
      return raw !== undefined && !raw.published && !judged.has(raw) && !judged.has(ref) && !this.holderOf(ref);
    };
    for (const [node, { old, rule }] of this.pastPages.match(url, tree, mayPass, isRoute, this.actedOn)) {
      Object.assign(this.#drafts.get(node) as RawNode, { reserved: old.ref, isBack: true });
      this.#explain('kept', rule, old);
    }
  }

  /** Gives a draft its ref, which is `old`'s if there is one, and then does the same for its children. */
  #settle(node: TreeNode, old: TreeNode | undefined): void {
    this.#bind(node, old?.ref ?? this.#drafts.get(node)?.reserved ?? this.#refFor(node));
    for (const versions of [this.#asShown, this.#beforeAction])
      if (old && !versions.has(old.ref)) versions.set(old.ref, old);
    const { children = [] } = node;
    const oldChildren = old?.children ?? [];
    const earlier = (child: TreeNode): TreeNode | undefined => this.#drafts.get(child)?.published;
    const isNew = (child: TreeNode): boolean => this.#drafts.get(child)?.isBack === false && !earlier(child);
    // What is only hidden keeps its refs for itself: another tab's "Save" is another button.
    const isGone = (child: TreeNode): boolean =>
      this.#holders.get(child.ref)?.removed === true && !(this.#holders.get(child.ref)?.hidden && hasControl(child));

    const survivors = children.flatMap((now): Survivor[] => {
      const was = earlier(now);
      return was ? [{ old: was, now }] : [];
    });
    const recycled = recycledAmong(survivors, new Siblings(oldChildren), children, this.actedOn);
    for (const child of children) if (isNew(child)) recycled.delete(child);
    for (const { old: was, now } of survivors) {
      now.ref = was.ref;
      if (this.#outdated.has(was.ref)) recycled.set(now, 'the page shows something else now');
    }

    let matches: Matches = new Map();
    // A part may be drawn again as it was before a list opened in it, which the agent has not seen.
    for (const version of new Set(old && [old, this.#beforeAction.get(old.ref), this.asShown(old)])) {
      if (!version?.children || !children.some((it) => isNew(it) && !matches.has(it))) continue;
      const found = matchReplacements(version.children, children, isGone, isNew, this.#targets);
      if (found.size > matches.size) matches = found;
    }
    this.#settleChildren(children, recycled, matches);
  }

  #settleChildren(children: TreeNode[], recycled: ReadonlyMap<TreeNode, string>, replacements: Matches): void {
    for (const [index, child] of children.entries()) {
      const raw = this.#drafts.get(child);
      const [retirement, match] = [recycled.get(child), replacements.get(child)];
      if (match) this.#explain('kept', match.rule, match.old);
      if (retirement) children[index] = this.#renew(raw ?? (this.#holders.get(child.ref) as RawNode), retirement);
      else if (!raw) continue;
      else if (raw.published || match || replacements.size === 0) this.#settle(child, raw.published ?? match?.old);
      else {
        // A new wrapper, in which there may be nodes that were matched.
        this.#bind(child, raw.reserved ?? this.#refFor(child));
        this.#settleChildren(child.children ?? [], recycled, replacements);
      }
    }
  }

  /** New refs for a whole subtree, whose old ones will say what became of them. */
  #renew(raw: RawNode, rule: string): TreeNode {
    const old = raw.published;
    const node: TreeNode = { ref: this.#refFor(raw.fields), ...this.masks.masked(raw) };
    if (raw.content.length > 0) node.children = raw.content.map((child) => this.#renew(child, rule));
    if (old) this.#retire(old, node, rule);
    this.#drafts.set(node, raw);
    this.#bind(node, node.ref);
    return node;
  }

  #retire(old: TreeNode, successor: TreeNode, rule: string): void {
    this.#explain('retired', rule, old);
    this.#holders.delete(old.ref);
    this.hidden.release(old.ref);
    const was = this.asShown(old);
    this.#retired.set(old.ref, `${described(was)} is stale: ${rule}, and its element is ${described(successor)}`);
    if (this.#retired.size > MAX_RETIREMENTS) this.#retired.delete(this.#retired.keys().next().value as string);
  }

  #explain(decision: Reason['decision'], rule: string, { ref, control }: TreeNode): void {
    if (!control) return;
    const reason = this.#reasons.get(rule) ?? { decision, rule, refs: [] };
    this.#reasons.set(rule, reason);
    if (reason.refs.length < MAX_REFS_A_REASON) reason.refs.push(ref);
  }

  #bind(node: TreeNode, ref: string): void {
    const raw = this.#drafts.get(node) as RawNode;
    node.ref = ref;
    raw.published = node;
    this.#holders.set(ref, raw);
    this.hidden.release(ref);
  }

  #refFor({ role, control }: NodeFields): string {
    return this.newRef(role === 'text' || (role === 'cell' && !control) ? 't' : 'e');
  }
}

/** As "Show more" and "Show less" do, and "Follow" and "Following". */
function shareAWord(...labels: (string | undefined)[]): boolean {
  const [a = [], b = []] = labels.map((label) => label?.toLowerCase().split(' '));
  return a.some((word) => b.some((other) => word.includes(other) || other.includes(word)));
}
