// What `in "words"` covers. The words are an anchor, and a match must share a row, card, section, menu or dialog with
// it. Most pages mark none of these, so they are told by their shape. Where the shape leaves doubt, the match is outside.
import { isCell } from '../node-kinds.js';
import { columnOf, hasRecordRole } from '../record.js';
import { descendants, foldTree, type TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import { isField } from './labels.js';
import { contentOf, FITS, type Fit, hasRole, innermost, lowest, type Match, nameMatcher } from './names.js';
import type { PlacedTree } from './placed-tree.js';
import { refersToAnotherRow, termMatcher } from './strict.js';
import type { Term } from './syntax.js';
import { wordMatcher } from './words.js';

const BOUNDED_ROLES = new Set(
  `dialog alertdialog alert menu listbox tablist form search region tabpanel treeitem table grid list navigation banner
  contentinfo complementary`.split(/\s+/),
);
const PAGE_ROLES = new Set(['page', 'main', 'iframe']);
/** Two blocks of text that are built alike may be the parts of one card. This many are a list. */
const MIN_PLAIN_RECORDS = 3;
const MAX_STATUS_TEXTS = 2;
const MAX_ROW_PX = 140;

const isBounded = (node: TreeNode): boolean => hasRecordRole(node) || BOUNDED_ROLES.has(node.role);
const hasControl = foldTree<boolean>((node, inner) => node.control === true || inner.includes(true));
/** How many texts it has, apart from the names of controls. */
const textCount = foldTree<number>((node, inner) =>
  node.control && node.name ? 0 : inner.reduce((a, b) => a + b, node.name ? 1 : 0),
);
/** The roles on the way to its first leaf, which the records of a list share even when their buttons differ. */
const openingOf = foldTree<string>((node, [first = '']) => `${node.role} ${first}`.slice(0, 100));
const shapeOf = ({ children = [] }: TreeNode): string => children.map(({ role }) => role).join();
const areAlike = (a: TreeNode, b: TreeNode): boolean =>
  Boolean(a.children && b.children) && openingOf(a) === openingOf(b);

const onlyControlIn = ({ children: [only, other] = [] }: TreeNode): TreeNode | undefined =>
  only?.control && !only.children && !other ? only : undefined;
/** An item that is just one link or button is an entry of a menu, and no record with controls of its own. */
const isEntry = (node: TreeNode): boolean =>
  node.role === 'listitem' && ['link', 'button', 'menuitem'].includes(onlyControlIn(node)?.role ?? '');
/** A form around a single field, whose buttons stand beside it. */
const isOnlyField = (node: TreeNode): boolean => node.role === 'form' && onlyControlIn(node) !== undefined;

/** The nodes that a scope names: only those that it names best, so that "Ada" never stands for "Ada Byron" as well. */
export function anchorsOf(term: Term, nodes: readonly TreeNode[], tree: PlacedTree): Match[] {
  const fitOf = nameMatcher(term, tree);
  const rank = ({ fit }: Match): number => FITS.indexOf(fit);
  const matchesBy = (test: (node: TreeNode) => Fit | undefined): Match[] =>
    nodes.flatMap((node) => {
      const fit = test(node);
      return fit && !(term.needs === 'letters' && refersToAnotherRow(node, tree)) ? { node, fit } : [];
    });
  const exact = matchesBy(fitOf);
  const named = (exact.length > 0 || !term.role ? exact : matchesBy(nameMatcher(term, tree, true))).map(
    (it): Match => (it.fit === 'value' ? { ...it, fit: 'folded' } : it),
  );
  if (named.length > 0 || term.name === undefined || term.ref || term.isWhole) {
    const best = innermost(lowest(named, rank), tree);
    // An open section may repeat the words of its header, which has a status or a count beside them.
    const heads = ({ node }: Match): boolean =>
      node.expanded === true && best.some((it) => [...tree.lineage(it.node)].includes(tree.parentOf(node) as TreeNode));
    return [...new Set([...best, ...named.filter(heads)])];
  }
  // The words may run over several cells or lines.
  const matches = termMatcher(term);
  const spread = matchesBy((node) =>
    node.children && (!term.role || hasRole(node, term.role)) ? matches(contentOf(node)) : undefined,
  );
  return lowest(innermost(spread, tree), rank);
}

/** The words at the head of the table column that a node is in. */
export function columnName(node: TreeNode, tree: TreeIndex): string | undefined {
  const row = [...tree.lineage(node)].find(({ role }) => role === 'row');
  const header = row && columnOf(node, row, tree);
  return header && [...descendants(header)].find(({ name }) => name)?.name;
}

/** `in column "Name"` says where the term before it must stand, so that a row is not taken for one that it mentions. */
export function inColumn(matches: Match[], next: Term | undefined, tree: TreeIndex): Match[] {
  if (next?.role !== 'column') return matches;
  const fits = termMatcher(next);
  return matches.filter(({ node }) => fits(columnName(node, tree) ?? ''));
}

/** Of `matches`, those that are nearest to an anchor and in its scope. A `closed` anchor is the whole of its scope. */
export function nearestTo(
  anchors: readonly Match[],
  matches: readonly Match[],
  tree: PlacedTree,
  closed: boolean,
): Match[] {
  const under = new Map<TreeNode, Match[]>();
  for (const match of matches) {
    for (const node of tree.lineage(match.node)) {
      if (under.has(node)) under.get(node)?.push(match);
      else under.set(node, [match]);
    }
  }
  const matchOf = (node: TreeNode): Match[] => under.get(node)?.filter((it) => it.node === node) ?? [];
  return anchors.flatMap(({ node: anchor }) => {
    const path = [...tree.lineage(anchor)];
    for (const [level, holder] of path.entries()) {
      const own = path[level - 1];
      const branches = (holder.children ?? []).filter((it) => it !== own && under.has(it));
      const shared = own ? sharing({ anchor, own, holder, path: path.slice(0, level), tree }, branches) : branches;
      const found = [
        ...shared.flatMap((branch) => under.get(branch) ?? []),
        ...(own && holder.control ? matchOf(holder) : []),
      ];
      if (found.length > 0) return found;
      if (closed && holder.children && !holder.control && holder.role !== 'heading') break;
      if (isBounded(holder) && !isEntry(holder) && !isOnlyField(holder)) break;
    }
    // `Delete in "Ada"` may be the button "Delete Ada".
    const itself = matchOf(anchor);
    const cell = path.find(isCell);
    return itself.length > 0 || !cell ? itself : labelledFor(anchor, cell, under.get(cell) ?? []);
  });
}

/** Two lines of a cell may look like two records, but a control whose label names the anchor is the anchor's. */
function labelledFor(anchor: TreeNode, cell: TreeNode, matches: readonly Match[]): Match[] {
  const names = wordMatcher(anchor.name ?? '');
  // The label may be that of a longer name.
  const hasNamesake = [...descendants(cell)].some((it) => it !== anchor && it.name && names(it.name));
  return hasNamesake ? [] : matches.filter(({ node }) => node.label && names(node.label));
}

/** A container on the way up from an anchor. */
interface Level {
  anchor: TreeNode;
  holder: TreeNode;
  /** The holder's child that the anchor is in. */
  own: TreeNode;
  /** From the anchor up to `own`. */
  path: TreeNode[];
  tree: PlacedTree;
}

/** Those children of the holder that belong with the anchor, and not to another record or section. */
function sharing(level: Level, branches: TreeNode[]): TreeNode[] {
  const { anchor, own, holder, path, tree } = level;
  if (branches.length === 0 || holder.role === 'row') return branches;
  if (isEntry(own)) return branches.filter(isEntry);
  // A toolbar's groups may be built alike, but are one row.
  const isInBar = (it: TreeNode): boolean => textCount(it) === 0 && !hasRecordRole(it) && tree.areLevel(own, it);
  if (isField(anchor) && isInBar(own) && branches.some(isInBar)) return branches.filter(isInBar);
  const isCard = hasRecordRole(holder) || (branches.length === 1 && hasTwin(holder, tree));
  const siblings = holder.children ?? [];
  const at = tree.positionOf(own);
  const isFirst = siblings.slice(0, at).every((it) => textCount(it) === 0);
  // The line that opens a card is its title, though the next line opens with a link too.
  const opensCard = isCard && isFirst && path.slice(0, -1).every((node) => tree.positionOf(node) === 0);
  const isTitleLine = (node: TreeNode): boolean =>
    opensCard && node.inline === true && !isBounded(node) && !hasTwin(node, tree);
  if (path.some((node) => !isTitleLine(node) && isRecord(node, tree, isCard && node === own))) return [];
  const heading = path.find(({ role }) => role === 'heading');
  const isTitle =
    (heading !== undefined || anchor === own || !anchor.control) && textCount(own) <= textCount(heading ?? anchor);
  if (PAGE_ROLES.has(holder.role) && !isTitle) return [];
  const section = sectionAround(siblings, at, heading, isCard || isBounded(holder));
  const shared = branches.filter((branch) => {
    if (!section.has(branch) || isOtherSection(level, branch)) return false;
    if (textCount(branch) === 0 && !isBounded(branch) && !(hasControl(own) && areAlike(own, branch))) return true;
    if (branches.length === 1 && endsRow(level, branch)) return true;
    // It has words of its own, so it is the anchor's only as a part of one card, or under the anchor as a title.
    if (areAlike(own, branch) && !hasRecordRole(holder)) return false;
    if (isTitle && (heading || (isFirst && tree.positionOf(branch) > at))) return true;
    return (isCard || isBounded(holder)) && !isRecord(branch, tree, true) && !isBounded(branch);
  });
  return adjacent(shared, siblings, at) ?? shared;
}

/** A closed section of an accordion is only its header. An open one beside it begins with a header of the same kind. */
function isOtherSection({ anchor, own, holder, tree }: Level, branch: TreeNode): boolean {
  if (own !== anchor || !anchor.control || anchor.role === 'link' || anchor.expanded || !branch.children) return false;
  const opensAlike = (root: TreeNode): boolean => openingOf(root).trim().split(' ').at(-1) === anchor.role;
  if (!opensAlike(branch) || tree.areLevel(own, branch)) return false;
  const hasOtherControls = [...descendants(branch)].some(({ control, role }) => control && role !== anchor.role);
  return hasOtherControls || (holder.children ?? []).filter(opensAlike).length >= MIN_PLAIN_RECORDS;
}

/**
 * Whether the branch is the end of the anchor's row, a status or a date with the buttons, and not the next record. It has
 * far fewer words, and stands beside them or is in every row.
 */
function endsRow({ own, holder, tree }: Level, branch: TreeNode): boolean {
  const [words, ownWords, at] = [textCount(branch), textCount(own), tree.positionOf(own)];
  if (words > MAX_STATUS_TEXTS || ownWords <= words || hasControl(own) || tree.positionOf(branch) < at) return false;
  if (isBounded(branch) || isBounded(own) || PAGE_ROLES.has(holder.role)) return false;
  const [left, right, row] = [own, branch, holder].map((it) => tree.boxOf(it));
  if (left && right && row) {
    const isBeside =
      right.x >= left.x + left.width && right.y < left.y + left.height && left.y < right.y + right.height;
    // Cards or chips that stand side by side are of one height.
    return isBeside && row.height <= MAX_ROW_PX && right.height < left.height;
  }
  const twins = tree.parentOf(holder)?.children?.filter((it) => areTwins(holder, it)) ?? [];
  return twins.length > 0 && twins.every(({ children = [] }) => !hasControl(children[at] as TreeNode));
}

/** One of several that are built alike. In a card, blocks of mere text are its parts. */
function isRecord(node: TreeNode, tree: TreeIndex, isInCard: boolean): boolean {
  const parent = tree.parentOf(node);
  if (hasRecordRole(node)) return true;
  if (!node.children || !parent || parent.role === 'row' || hasRecordRole(parent)) return false;
  let count = 1;
  for (const peer of parent.children ?? []) {
    if (peer === node || !areAlike(peer, node)) continue;
    if ((hasControl(node) && hasControl(peer)) || (!isInCard && ++count >= MIN_PLAIN_RECORDS)) return true;
  }
  return false;
}

const areTwins = (node: TreeNode, other: TreeNode): boolean =>
  other !== node && areAlike(other, node) && shapeOf(other) === shapeOf(node) && hasControl(other);

function hasTwin(node: TreeNode, tree: TreeIndex): boolean {
  return tree.parentOf(node)?.children?.some((it) => areTwins(node, it)) ?? false;
}

/** The siblings that no heading parts from the one at `at`. The anchor's own heading is not ended by a lesser one. */
function sectionAround(siblings: TreeNode[], at: number, heading: TreeNode | undefined, isOne: boolean): Set<TreeNode> {
  const parts = (root: TreeNode): boolean =>
    [...descendants(root)].some((it) => it.role === 'heading' && (!heading || (it.level ?? 2) <= (heading.level ?? 2)));
  const others = siblings.map((it, index) => index !== at && parts(it));
  // A card's only heading is for all of the card.
  if (isOne && others.filter(Boolean).length <= (heading ? 0 : 1)) return new Set(siblings);
  const after = others.indexOf(true, at);
  const hasTextBefore = siblings.slice(0, at).some((it) => textCount(it) > 0);
  const start = heading && hasTextBefore ? at : others.lastIndexOf(true, at) + 1;
  return new Set(siblings.slice(start, after < 0 ? undefined : after));
}

/** Where words and controls take turns with nothing around each pair, the control that goes with the words at `at`. */
function adjacent(branches: TreeNode[], siblings: TreeNode[], at: number): TreeNode[] | undefined {
  const places = branches.filter(({ control, children }) => control && !children).map((it) => siblings.indexOf(it));
  const isWords = (it: TreeNode): boolean => it.role !== 'heading' && textCount(it) > 0;
  const [first = 0, last = 0] = [places[0], places.at(-1)];
  if (!siblings.slice(first, last).some(isWords)) return undefined;
  const [leads, trails] = [siblings.slice(0, first).some(isWords), siblings.slice(last).some(isWords)];
  if (leads === trails) return undefined;
  const side = leads ? siblings.slice(at + 1) : siblings.slice(0, at).reverse();
  const end = side.findIndex((it) => textCount(it) > 0);
  const found = side.slice(0, end < 0 ? undefined : end).filter((it) => branches.includes(it));
  return found.length > 0 ? found : undefined;
}

/** The smallest container of a node that has any other words. */
export function surroundingOf(node: TreeNode, tree: TreeIndex): TreeNode | undefined {
  return [...tree.lineage(node)].find((it) => textCount(it) > textCount(node));
}
