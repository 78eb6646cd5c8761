// What a person would try when a target is not there: a near name, the pointer on its row, and opening its section.
import type { Action, ActionType } from '../../model/action.js';
import { recordOf } from '../../model/record.js';
import { choicesIn } from '../../model/target/choices.js';
import { listed, targetFor } from '../../model/target/describe.js';
import { isCommand, isDestructive, isTab, loosely } from '../../model/target/guess.js';
import { Resolver } from '../../model/target/resolve.js';
import { type Description, parseTarget, type Target } from '../../model/target/syntax.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { pressKey } from './keyboard.js';
import type { Performer } from './perform.js';
import { clickOn, hover, pointAt, settled, Unreachable } from './pointer.js';
import { currentTree, locate } from './revealed.js';
import { resolverOf, tellMatch } from './targets.js';

const TYPES = new Set<ActionType>(['click', 'type', 'select', 'check', 'uncheck']);
const SHOW_MS = 1500;
const MAX_BRANCHES = 6;

/** Nobody reads what a job's words were taken for, and a secret goes only where it was sent. A replay aims by refs. */
export function hasLastTry({ type, target, whole_names, secret, text }: Action): boolean {
  const isSecret = secret || text?.includes('{{');
  return TYPES.has(type) && !whole_names && !isSecret && parseTarget(target ?? 'focused').kind === 'words';
}

export async function lastTry(context: ActionContext, action: Action, performer: Performer): Promise<void> {
  /** The failure, if the target is still missing. */
  const attempt = (): Promise<ActionFailure | undefined> =>
    performer(context, action).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof ActionFailure && error.code === 'no_target' && !context.target) return error;
        throw error;
      },
    );
  context.narrowed = loosely;
  const missing = await attempt();
  if (!missing) return;
  const target = parseTarget(action.target as string);
  const readings = target.kind === 'words' ? target.readings : [];
  const reading = readings.find(({ scopes }) => scopes?.length) ?? readings[0];
  if (!reading?.name || reading.ref) throw missing;

  const anchor = anchorOf(reading, resolverOf(context));
  // All of them first, since each may hold a namesake.
  const unfolded: boolean[] = [];
  for (const branch of closedBranches(resolverOf(context), reading.scopes && anchor))
    unfolded.push(await unfold(context, branch));
  if (unfolded.includes(true) && !(await attempt())) return;
  const row = anchor && locate(context, anchor);
  if (row && (await hoverOver(context, row)) && !(await attempt())) return;

  const resolver = resolverOf(context);
  const names = [reading.name, ...choicesIn(reading.name)];
  const openers = (await openersOf(context, names, resolver)).filter((it) => !reading.scopes || it === anchor);
  const [said, other] = openers.filter((it) => saysItOpens(it, resolver));
  // Of a menu in each record, only the one that has been used may say that it opens.
  const isOneOfMany =
    said && openers.some((it) => it !== said && (it.name === said.name || recordOf(said, resolver.tree)));
  const node = anchor ?? (other || isOneOfMany ? undefined : said);
  const opens = node && onlyOpens(node, openers.includes(node), resolver) ? node : foldedBy(context, target, resolver);
  const opener = opens && locate(context, opens);
  if (!opener) {
    const hint = openers.length > 0 ? `; it is hidden after ${listed(openers, resolver)}: click that first` : '';
    throw new ActionFailure(missing.message + hint, missing.code);
  }
  const [before, told] = [context.tree(), targetFor(opener.node, resolver)];
  await clickOn(context, opener);
  await shown(context, opener);
  const isStillClosed = context.query.holderOf(opener.node.ref)?.node.expanded === false;
  tellMatch(context, `${told} (${isStillClosed ? 'clicked' : 'opened'})`);
  const inPanel = opener.node.role === 'tab' ? newcomer(reading, before, resolverOf(context)) : undefined;
  if (inPanel) context.narrowed = () => ({ kind: 'ref', ref: inPanel.ref });
  await performer(context, action);
}

/** The one thing that a reading's one scope names. */
function anchorOf({ scopes: [scope, other] = [] }: Description, resolver: Resolver): TreeNode | undefined {
  const all = scope && !other ? resolver.anchorsOf(scope).map(({ node }) => node) : [];
  // Elsewhere the words may only mention it.
  const closed = all.filter(({ expanded }) => expanded === false);
  const [anchor, second] = closed.length > 0 ? closed : all;
  return second ? undefined : anchor;
}

/** The few folded items of a tree that the target may be in: all, unless a scope has named one. */
function closedBranches({ reachable }: Resolver, scope: TreeNode | undefined): TreeNode[] {
  const closed = reachable.filter((it) => it.role === 'treeitem' && it.expanded === false && (!scope || it === scope));
  return closed.length <= MAX_BRANCHES ? closed : [];
}

/** By its key, since a click on a tree's item may select, open or rename it. Says whether it has unfolded. */
async function unfold(context: ActionContext, branch: TreeNode): Promise<boolean> {
  const found = locate(context, branch);
  if (!found || !(await found.probe.call('focus', found.id))) return false;
  const told = targetFor(branch, resolverOf(context));
  await pressKey(context, 'ArrowRight');
  await shown(context, found);
  const isOpen = context.query.holderOf(branch.ref)?.node.expanded === true;
  if (isOpen) tellMatch(context, `${told} (opened)`);
  return isOpen;
}

/** Many a row shows its buttons only under the pointer. Says whether the page has changed. */
async function hoverOver(context: ActionContext, found: Found): Promise<boolean> {
  const before = context.tree();
  try {
    await hover(context, { type: 'hover', point: (await pointAt(context, found, 'hover')).point });
  } catch (error) {
    if (error instanceof Unreachable) return false;
    throw error;
  }
  return (await shown(context, found)) !== before;
}

async function shown(context: ActionContext, found: Found): Promise<TreeNode> {
  await settled(found, SHOW_MS, 'all');
  return currentTree(context);
}

/** The controls that would show something hidden which has one of these names. */
async function openersOf(context: ActionContext, names: string[], resolver: Resolver): Promise<TreeNode[]> {
  const probe = context.tab.main;
  const ids = probe ? (await Promise.all(names.map((it) => probe.call('openersOf', it)))).flat() : [];
  const refs = ids.flatMap((id) => (probe && context.query.nodeAt(probe.addressOf(id))?.ref) ?? []);
  return resolver.tree.all([...new Set(refs)]).filter((it) => it.control && !it.disabled && !resolver.isBlocked(it));
}

/** What the last click was meant to open, and has closed with the target in it, since it was open already. */
function foldedBy({ feed }: ActionContext, target: Target, resolver: Resolver): TreeNode | undefined {
  const { type, ref, before } = feed.lastPress ?? {};
  if (type !== 'click' || before?.ref !== resolver.tree.root.ref) return undefined;
  const then = new Resolver({ tree: before });
  const pressed = then.tree.get(ref);
  const section = pressed && then.tree.parentOf(pressed)?.children?.[then.tree.positionOf(pressed) + 1];
  const [meant, other] = then.resolve(target).nodes;
  if (!pressed || !section?.children || !meant || other || ![...descendants(section)].includes(meant)) return undefined;
  // An entry that has lost most of its words may have a new ref.
  const [node, twin] = resolver.reachable.filter((it) => it.role === pressed.role && it.name === pressed.name);
  if (!node || twin || isCommand(node) || node.checked !== undefined) return undefined;
  const isEntry = node.role !== 'button' && [...resolver.tree.lineage(node)].some(({ role }) => role === 'navigation');
  // What has brought any words has done more than fold, and must not be done twice.
  const words = new Set(then.nodes.map(({ name }) => name));
  const hasOnlyFolded = resolver.nodes.every(({ name }) => words.has(name)) && !resolver.tree.has(section.ref);
  return (isEntry && hasOnlyFolded) || node.expanded === false ? node : undefined;
}

/** As a tab does, a heading, and a link to a place in the page. */
const saysItOpens = (node: TreeNode, { tree }: Resolver): boolean =>
  node.expanded === false || node.role === 'heading' || isTab(node, tree) || /^#\p{L}/u.test(node.href ?? '');

/** Whether a press only shows more. `holdsTarget` says that the target is hidden in what it is tied to, or right after it. */
function onlyOpens(node: TreeNode, holdsTarget: boolean, resolver: Resolver): boolean {
  if (!node.control || node.disabled || node.expanded || node.selected || node.checked !== undefined) return false;
  // A section may be called "Archive", and a heading even "Delete".
  if (holdsTarget && node.role === 'heading') return true;
  if (holdsTarget && node.expanded === false) return !isDestructive(node.name ?? '');
  if (isCommand(node)) return false;
  if (node.expanded === false || node.role === 'tab') return true;
  return holdsTarget && (node.role === 'clickable' || saysItOpens(node, resolver));
}

/** A tab's panel is not in the tab, and is known by having just come. */
function newcomer(reading: Description, before: TreeNode, resolver: Resolver): TreeNode | undefined {
  const old = new Set([...descendants(before)].map(({ ref }) => ref));
  const [only, other] = resolver.equalsFor({ ...reading, scopes: [] }).equals.filter(({ ref }) => !old.has(ref));
  return other ? undefined : only;
}
