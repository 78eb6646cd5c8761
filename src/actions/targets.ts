import { ELEMENT_REF_PATTERN, refIn } from '../../model/ref.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { wordsOf } from '../../operators/track-page/refs/records.js';
import { described } from '../../operators/wording/node.js';
import { eachProbe, readFrame } from '../../sources/browser/tab-reading.js';
import { matchName, type Suits } from './by-name.js';
import { findByRef, foundAt } from './by-ref.js';
import { matchSelector } from './by-selector.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { assertFrameMayHave } from './named-secrets.js';

const ENGINE = /^(css|role|text|xpath|label|placeholder)=(.*)$/s;
/** `+ e12 button "Save"`, copied whole from an observation. */
const PRINTED_LINE = new RegExp(`^[\\s+~]*@?(${ELEMENT_REF_PATTERN}) (?:[a-z]+\\d? ?=?)?"`);
const MAX_CANDIDATES = 8;

/** The one element that a target names. `suits` says which controls the action is meant for. */
export async function findTarget(context: ActionContext, target: string, suits: Suits = () => true): Promise<Found> {
  const ref = refIn(target);
  context.tree();
  if (ref) return findByRef(context, ref);
  let candidates = await candidatesFor(context, target, suits);
  const [, printedRef] = PRINTED_LINE.exec(target) ?? [];
  if (candidates.length === 0 && printedRef) return findByRef(context, printedRef);
  if (candidates.length === 0) {
    // It may have appeared since the last look in a way that fires no event.
    await eachProbe(context.tab, (probe) => readFrame(probe, probe.since));
    candidates = await candidatesFor(context, target, suits);
  }
  const [only] = candidates;
  if (!only) throw new ActionFailure(`nothing visible matches ${quoted(target, 120)}`, 'no_target');
  if (candidates.length === 1 || leadToOnePlace(candidates)) return only;
  const listed = candidates.slice(0, MAX_CANDIDATES).map(({ node }) => withContext(context, node));
  const more = candidates.length > MAX_CANDIDATES ? ', …' : '';
  throw new ActionFailure(`${quoted(target, 120)} is ambiguous; use a ref: ${listed.join(', ')}${more}`);
}

/** As a file's link in a tree and in a table do. One to a part of the page may be a script's handle, and proves nothing. */
function leadToOnePlace(candidates: readonly Found[]): boolean {
  const {
    probe: frame,
    node: { href = '' },
  } = candidates[0] as Found;
  return (
    /^(https?:|\/)[^#…]*$/.test(href) &&
    candidates.every(({ probe, node }) => probe === frame && node.role === 'link' && node.href === href)
  );
}

/** The same, and makes it the action's target. */
export async function findField(context: ActionContext, target: string, suits?: Suits): Promise<Found> {
  const found = await findTarget(context, target, suits);
  context.aimAt(found);
  await assertFrameMayHave(context, found.probe);
  return found;
}

/** The one element that a look's selector names. */
export function findSelected(context: ActionContext, selector: string): Promise<Found> {
  return findTarget(context, refIn(selector) || ENGINE.test(selector) ? selector : `css=${selector}`);
}

/** The refs of the nodes that a look's selector covers. */
export async function findScope(context: ActionContext, selector: string): Promise<string[]> {
  const ref = refIn(selector);
  context.tree();
  if (ref) return [(context.query.holderOf(ref) ?? findByRef(context, ref)).node.ref];
  const [, engine = 'css', body = selector] = ENGINE.exec(selector) ?? [];
  const matches = (await matchSelector(context, engine, body)).filter(({ shown }) => shown);
  const refs = matches.flatMap(({ probe, nodes }) =>
    nodes.flatMap((id) => context.query.nodeAt(probe.addressOf(id))?.ref ?? []),
  );
  if (refs.length === 0) throw new ActionFailure(`nothing visible matches ${quoted(selector, 120)}`, 'no_target');
  return [...new Set(refs)];
}

export async function candidatesFor(context: ActionContext, target: string, suits: Suits): Promise<Found[]> {
  const [, engine, body = target] = ENGINE.exec(target) ?? [];
  const tree = context.tree();
  // A password may be an ordinary word, which the tree has masked in some names and not in others.
  const named = (roots: TreeNode[]): TreeNode[] => {
    const plain = matchName(roots, body, suits);
    const masked = context.query.mask(body);
    return plain.length > 0 || masked === body ? plain : matchName(roots, masked, suits);
  };
  if (engine === undefined) return inTree(context, tree, named).map((found) => ({ ...found, words: body }));
  if (engine === 'label' || engine === 'placeholder')
    return inTree(context, tree, (roots) => named(fieldsIn(roots, engine)));
  const matches = (await matchSelector(context, engine, body)).filter(({ shown }) => shown);
  context.tree();
  // Every frame has a body, and the page's own is meant.
  const wanted = matches.every(({ nodes }) => nodes[0] === 'page') ? matches.slice(0, 1) : matches;
  return wanted.map(({ probe, id, nodes: [first = ''] }) => ({
    probe,
    id,
    node: context.query.nodeAt(probe.addressOf(first)) ?? tree,
  }));
}

/** What is on top of a modal comes before the page behind it. */
function inTree(context: ActionContext, tree: TreeNode, match: (roots: TreeNode[]) => TreeNode[]): Found[] {
  const { query } = context;
  const onTop = match(query.latest?.modal?.refs.flatMap((ref) => query.holderOf(ref)?.node ?? []) ?? []);
  const everywhere = match([tree]);
  const best =
    onTop.some(({ control }) => control) || onTop.some((node) => everywhere.includes(node)) ? onTop : everywhere;
  return best.flatMap(({ ref }) => {
    const holder = query.holderOf(ref);
    return holder ? foundAt(context, holder) : [];
  });
}

/** Controls, each under only the name that the engine goes by. */
function fieldsIn(roots: TreeNode[], engine: 'label' | 'placeholder'): TreeNode[] {
  const controls = roots.flatMap((root) => [...descendants(root)]).filter(({ control }) => control);
  const fields = controls.filter(({ role }) => role !== 'link' && role !== 'clickable');
  return fields.map(({ ref, role, name, placeholder, options, input_type }) => ({
    ref,
    role,
    options,
    input_type,
    control: true,
    name: engine === 'label' ? name : (placeholder ?? name),
  }));
}

function withContext({ query }: ActionContext, node: TreeNode): string {
  const holder = query.holderOf(node.ref);
  for (const container of holder ? query.around(holder) : []) {
    const words = wordsOf(container).filter((word) => word !== node.name);
    if (words.length > 0) return `${described(node)} in ${quoted(words.slice(0, 2).join(' '), 40)}`;
  }
  return described(node);
}
