import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { wordsOf } from '../../sources/live/refs/records.js';
import { eachProbe, readFrame } from '../../sources/live/tab-reading.js';
import { matchName, type Suits } from './by-name.js';
import { findByRef, foundAt } from './by-ref.js';
import { matchSelector, type SelectorMatch } from './by-selector.js';
import { ActionFailure, describe, type Found, type Stage } from './stage.js';

const REF = /^@?([et]\d+)$/;
const ENGINE = /^(css|role|text|xpath|label|placeholder)=(.*)$/s;
const MOST_CANDIDATES = 8;

export function refIn(target: string): string | undefined {
  return REF.exec(target.trim())?.[1];
}

/** The one element that a target names. `suits` says which controls the action is meant for. */
export async function findTarget(stage: Stage, target: string, suits: Suits = () => true): Promise<Found> {
  const ref = refIn(target);
  currentTree(stage);
  if (ref) return findByRef(stage, ref);
  let candidates = await candidatesFor(stage, target, suits);
  if (candidates.length === 0) {
    // It may have appeared since the last look in a way that fires no event.
    await eachProbe(stage.tab, (probe) => readFrame(probe, probe.since));
    candidates = await candidatesFor(stage, target, suits);
  }
  const [only] = candidates;
  if (!only) throw new ActionFailure(`nothing visible matches ${quoted(target, 120)}`);
  if (candidates.length === 1) return only;
  const listed = candidates.slice(0, MOST_CANDIDATES).map(({ node }) => withContext(stage, node));
  const more = candidates.length > MOST_CANDIDATES ? ', …' : '';
  throw new ActionFailure(`${quoted(target, 120)} is ambiguous; use a ref: ${listed.join(', ')}${more}`);
}

/** The one element that a look's selector names. */
export function findSelected(stage: Stage, selector: string): Promise<Found> {
  return findTarget(stage, refIn(selector) || ENGINE.test(selector) ? selector : `css=${selector}`);
}

/** The refs of the nodes that a look's selector covers. */
export async function findScope(stage: Stage, selector: string): Promise<string[]> {
  const ref = refIn(selector);
  currentTree(stage);
  if (ref) return [(stage.source.checkpoints.ledger.holderOf(ref)?.published ?? findByRef(stage, ref).node).ref];
  const [, engine = 'css', body = selector] = ENGINE.exec(selector) ?? [];
  const matches = (await matchSelector(stage, engine, body)).filter(({ shown }) => shown);
  const refs = matches.flatMap(({ probe, nodes }) => nodes.flatMap((id) => probe.tree.get(id)?.published?.ref ?? []));
  if (refs.length === 0) throw new ActionFailure(`nothing visible matches ${quoted(selector, 120)}`);
  return [...new Set(refs)];
}

function currentTree(stage: Stage): TreeNode {
  const tree = stage.source.checkpoints.publish(stage.tab);
  if (!tree) throw new ActionFailure('the page cannot be read: reload it, or go to another');
  return tree;
}

async function candidatesFor(stage: Stage, target: string, suits: Suits): Promise<Found[]> {
  const [, engine, body = target] = ENGINE.exec(target) ?? [];
  const tree = currentTree(stage);
  // A password may be an ordinary word, which the tree has masked in some names and not in others.
  const named = (roots: TreeNode[]): TreeNode[] => {
    const plain = matchName(roots, body, suits);
    const masked = stage.source.secrets.mask(body);
    return plain.length > 0 || masked === body ? plain : matchName(roots, masked, suits);
  };
  if (engine === undefined) return inTree(stage, tree, named).map((found) => ({ ...found, words: body }));
  if (engine === 'label' || engine === 'placeholder')
    return inTree(stage, tree, (roots) => named(fieldsIn(roots, engine)));
  const matches = (await matchSelector(stage, engine, body)).filter(({ shown }) => shown);
  currentTree(stage);
  // Every frame has a body, and the page's own is meant.
  const wanted = matches.every(({ nodes }) => nodes[0] === 'page') ? matches.slice(0, 1) : matches;
  return wanted.map((match) => ({ probe: match.probe, id: match.id, node: nodeOfMatch(match, tree) }));
}

/** What is on top of a modal comes before the page behind it. */
function inTree(stage: Stage, tree: TreeNode, match: (roots: TreeNode[]) => TreeNode[]): Found[] {
  const { ledger, latest } = stage.source.checkpoints;
  const onTop = match(latest?.state.modal?.refs.flatMap((ref) => ledger.holderOf(ref)?.published ?? []) ?? []);
  const everywhere = match([tree]);
  const best =
    onTop.some(({ control }) => control) || onTop.some((node) => everywhere.includes(node)) ? onTop : everywhere;
  return best.flatMap(({ ref }) => {
    const holder = ledger.holderOf(ref);
    return holder?.published ? foundAt(stage, holder.tree, holder.id, holder.published) : [];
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

function nodeOfMatch({ probe, nodes: [id] }: SelectorMatch, tree: TreeNode): TreeNode {
  return (id === undefined ? undefined : probe.tree.get(id)?.published) ?? tree;
}

function withContext(stage: Stage, node: TreeNode): string {
  for (let at = stage.source.checkpoints.ledger.holderOf(node.ref)?.parent; at?.published; at = at.parent) {
    const words = wordsOf(at.published).filter((word) => word !== node.name);
    if (words.length > 0) return `${describe(node)} in ${quoted(words.slice(0, 2).join(' '), 40)}`;
  }
  return describe(node);
}
