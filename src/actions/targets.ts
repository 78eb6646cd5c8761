import { isText } from '../../model/node-kinds.js';
import { hasRecordRole } from '../../model/record.js';
import { refIn } from '../../model/ref.js';
import { closeAlike } from '../../model/target/answer.js';
import { hitOf, listed } from '../../model/target/describe.js';
import { isDestructive } from '../../model/target/guess.js';
import { isField, labelsOf } from '../../model/target/labels.js';
import { leadToOnePlace } from '../../model/target/links.js';
import { alternativesTo, waysToMore } from '../../model/target/nearest.js';
import { type Resolution, Resolver, type Suits } from '../../model/target/resolve.js';
import { surroundingOf } from '../../model/target/scope.js';
import { type Description, parseTarget, refsInTarget, type Target, type Term } from '../../model/target/syntax.js';
import { hasAside, wordMatcher } from '../../model/target/words.js';
import { quoted } from '../../model/text.js';
import type { TreeNode } from '../../model/tree.js';
import { eachProbe, readFrame } from '../../sources/browser/tab-reading.js';
import { findByRef, foundAt } from './by-ref.js';
import { matchSelector } from './by-selector.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { seekRow } from './lists.js';
import { assertFrameMayHave } from './named-secrets.js';

interface Candidates extends Omit<Resolution, 'nodes'> {
  found: Found[];
}

/** The one element that a target names. `suits` says which controls the action is meant for. */
export async function findTarget(context: ActionContext, text: string, suits?: Suits): Promise<Found> {
  const target = parseTarget(text);
  context.tree();
  if (target.kind === 'ref') return standInOf(context, target.ref) ?? findByRef(context, target.ref);
  let candidates = await candidatesFor(context, text, suits);
  // An earlier try has searched already.
  const isLastTry = 'mayGuess' in context.narrowed(target);
  if (candidates.found.length === 0 && !isLastTry) {
    // It may have appeared since the last look in a way that fires no event.
    await eachProbe(context.tab, (probe) => readFrame(probe, probe.since));
    candidates = await candidatesFor(context, text, suits);
  }
  if (candidates.found.length === 0 && !isLastTry) {
    const rows = await seekRow(context, target);
    if (rows > 1) throw new ActionFailure(`${quoted(text, 120)} is ambiguous: ${rows} undrawn rows have those words`);
    if (rows === 1) candidates = await candidatesFor(context, text, suits);
  }
  const { found, reading, isExact, hasRivals } = candidates;
  // A ref that has gone stale fails in a longer target as it does by itself.
  for (const ref of refsInTarget(reading ? { kind: 'words', readings: [reading] } : target)) findByRef(context, ref);
  const [only] = found;
  if (!only) throw new ActionFailure(whyNone(context, text, target, suits), 'no_target');
  const isTwin = ({ probe, node }: Found): boolean =>
    probe.document === only.probe.document && leadToOnePlace(only.node, node, context.page.url());
  if (found.length > 1 && !found.every(isTwin) && !(await areOneControl(found, resolverOf(context)))) {
    const nodes = found.map(({ node }) => node);
    throw new ActionFailure(`${quoted(text, 120)} is ambiguous; use one of: ${listed(nodes, resolverOf(context))}`);
  }
  if (isExact) return only;
  const resolver = resolverOf(context);
  if (hasRivals || !isSureHit(only.node, reading, resolver)) tellMatch(context, hitOf(only.node, reading, resolver));
  return only;
}

/** An icon or a colon beside the very words is no news, nor is a field that they label. */
function isSureHit(node: TreeNode, reading: Description | undefined, { tree }: Resolver): boolean {
  if (!reading?.isBare || reading.scopes) return false;
  const fitOf = wordMatcher(reading.name ?? '');
  const isPlain = (words: string): boolean => !/\d/.test(words) && !hasAside(words);
  if (node.name) return isPlain(node.name) && fitOf(node.name) === 'decorated';
  return isField(node) && labelsOf(node, tree, false).some((it) => isPlain(it) && (fitOf(it) ?? 'part') !== 'part');
}

/** For a ref that has ended in a redraw which the agent has not been told of. */
function standInOf(context: ActionContext, ref: string): Found | undefined {
  const standIn = context.query.standInFor(ref);
  return standIn && foundAt(context, standIn);
}

export function tellMatch(context: ActionContext, hit: string): void {
  if (!context.matched?.includes(hit)) context.matched = context.matched ? `${context.matched}, ${hit}` : hit;
}

/** A hidden checkbox is shown by each of its labels, and a long form may have its Save at both ends. */
async function areOneControl(candidates: readonly Found[], { tree }: Resolver): Promise<boolean> {
  const [one, other, third] = candidates;
  if (!one || !other || third || one.probe !== other.probe) return false;
  if (one.node.role === 'button') {
    const [a, b] = [one, other].map(({ node }) => [...tree.lineage(node)].find(hasRecordRole));
    const areInRecords = a && b && a !== b && tree.parentOf(a) === tree.parentOf(b);
    if (areInRecords || isDestructive(one.node.name ?? '')) return false;
    return closeAlike(one.node, other.node, tree) || one.probe.call('submitAlike', one.id, other.id);
  }
  if (one.node.checked === undefined) return false;
  const [a, b] = await Promise.all([one, other].map(({ probe, id }) => probe.call('checkable', id)));
  return a !== undefined && a.id === b?.id;
}

export function resolverOf(context: ActionContext): Resolver {
  const { modal, focused_ref, layout } = context.query.latest ?? {};
  return new Resolver({ tree: context.tree(), layout, modal, focused_ref, last: context.feed.lastAction });
}

function whyNone(context: ActionContext, text: string, target: Target, suits?: Suits): string {
  if (target.kind === 'focused') return 'nothing has the focus';
  // The agent's words may hold a secret, which the names that they are compared with do not.
  const [masked, resolver] = [context.narrowed(parseTarget(context.query.mask(text))), resolverOf(context)];
  const alternatives = [...alternativesTo(masked, resolver, suits), ...waysToMore(masked, resolver, suits)];
  return [`nothing visible matches ${quoted(text, 120)}`, ...alternatives].join('; ');
}

/** The same, and makes it the action's target. */
export async function findField(context: ActionContext, target: string, suits?: Suits): Promise<Found> {
  const found = await findTarget(context, target, suits);
  context.aimAt(found);
  await assertFrameMayHave(context, found.probe);
  return found;
}

/** The one element that a look's selector names. */
export async function findSelected(context: ActionContext, selector: string): Promise<Found> {
  if (!isBare(selector)) return findTarget(context, selector);
  const isCss = (await covered(context, 'css', selector).catch(() => [])).length > 0;
  if (isCss) return findTarget(context, `css=${selector}`);
  const refs = await findScope(context, selector);
  const holder = refs.length === 1 ? context.query.holderOf(refs[0] as string) : undefined;
  return holder ? foundAt(context, holder) : findTarget(context, selector);
}

function isBare(selector: string): boolean {
  const target = parseTarget(selector);
  return target.kind === 'words' && target.readings[0].isBare === true && !target.readings[0].by;
}

/** The refs of the nodes that a look's selector covers. Bare words are CSS, or else a printed role or a whole name. */
export async function findScope(context: ActionContext, selector: string): Promise<string[]> {
  const ref = refIn(selector);
  context.tree();
  if (ref) return [(context.query.holderOf(ref) ?? findByRef(context, ref)).node.ref];
  const target = parseTarget(selector);
  const refs = isBare(selector)
    ? await byCssOrWords(context, selector)
    : target.kind === 'selector'
      ? await covered(context, target.engine, target.body)
      : (await candidatesFor(context, selector)).found.map(({ node }) => node.ref);
  if (refs.length === 0) throw new ActionFailure(whyNone(context, selector, target), 'no_target');
  return [...new Set(refs)];
}

async function covered(context: ActionContext, engine: string, body: string): Promise<string[]> {
  return (await matchSelector(context, engine, body))
    .filter(({ shown }) => shown)
    .flatMap(({ probe, nodes }) => nodes.flatMap((id) => context.query.nodeAt(probe.addressOf(id))?.ref ?? []));
}

async function byCssOrWords(context: ActionContext, text: string): Promise<string[]> {
  const [byCss] = await Promise.allSettled([covered(context, 'css', text)]);
  if (byCss.status === 'fulfilled' && byCss.value.length > 0) return byCss.value;
  const resolver = resolverOf(context);
  const named = (reading: Description): TreeNode[] => resolver.resolve({ kind: 'words', readings: [reading] }).nodes;
  const byRole = text === 'text' ? [] : named({ role: text });
  const nodes = byRole.length > 0 ? byRole : named({ name: text, isWhole: true });
  if (nodes.length === 0 && byCss.status === 'rejected') throw byCss.reason;
  // Plain words stand for what they are the title of.
  return nodes.map((it) => ((nodes !== byRole && isText(it) && surroundingOf(it, resolver.tree)) || it).ref);
}

export async function candidatesFor(context: ActionContext, text: string, suits?: Suits): Promise<Candidates> {
  const { query } = context;
  const target = withStandIns(context, parseTarget(text));
  if (target.kind === 'selector') return { found: await selected(context, target.engine, target.body), isExact: true };
  const resolver = resolverOf(context);
  const plain = resolver.resolve(context.narrowed(target), suits);
  // A password may be an ordinary word, which the tree has masked in some names and not in others.
  const masked = query.mask(text);
  const { nodes, ...how } =
    plain.nodes.length > 0 || masked === text ? plain : resolver.resolve(context.narrowed(parseTarget(masked)), suits);
  const found = nodes.flatMap(({ ref }) => {
    const holder = query.holderOf(ref);
    return holder ? { ...foundAt(context, holder), words: how.reading?.ref ? undefined : how.reading?.name } : [];
  });
  return { found, ...how };
}

/** A scope that has been drawn again is what holds its controls now. */
function withStandIns({ query }: ActionContext, target: Target): Target {
  if (target.kind !== 'words' || refsInTarget(target).length === 0) return target;
  const renewed = (it: Term): Term =>
    it.ref && !it.role ? { ...it, ref: query.standInFor(it.ref)?.node.ref ?? it.ref } : it;
  const readings = target.readings.map((it) => ({ ...it, scopes: it.scopes?.map(renewed) }));
  return { ...target, readings: readings as [Description, ...Description[]] };
}

async function selected(context: ActionContext, engine: string, body: string): Promise<Found[]> {
  const matches = (await matchSelector(context, engine, body)).filter(({ shown }) => shown);
  const tree = context.tree();
  // Every frame has a body, and the page's own is meant.
  const wanted = matches.every(({ nodes }) => nodes[0] === 'page') ? matches.slice(0, 1) : matches;
  return wanted.map(({ probe, id, nodes: [first = ''] }) => ({
    probe,
    id,
    node: context.query.nodeAt(probe.addressOf(first)) ?? tree,
  }));
}
