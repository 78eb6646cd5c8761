// A look at part of the page: what it is about, and the views of it other than a search and rows.
import type { ActionResult, ObserveOptions } from '../../../model/action.js';
import { isCell } from '../../../model/node-kinds.js';
import { isCard, isHeaderRow, labelOf } from '../../../model/record.js';
import { refIn } from '../../../model/ref.js';
import { clipped, quoted } from '../../../model/text.js';
import { descendants, foldTree, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { counted } from '../../wording/node.js';
import { listWithin } from '../budget.js';
import { costOf, type Line, line, refOf, spans, status, summaryOf } from '../document.js';
import { fitParts } from '../layout/fit.js';
import { topPart } from '../layout/parts.js';
import { holderOf, outermost, reachable, type Scene } from '../scene.js';
import { dialogLines } from '../status.js';
import { find } from './find.js';
import { layoutLook } from './layout.js';
import { logLines } from './log.js';
import { proseLines, styleLines } from './output.js';
import { rows } from './rows.js';

/** What the browser found for a look: the refs that a CSS selector matched, and the lists that it scrolled through. */
type Found = Pick<ActionResult, 'scope' | 'scans' | 'log' | 'prose' | 'styles'>;

export function scopedLook(
  scene: Scene,
  options: ObserveOptions,
  budget: number,
  found: Found = {},
  isInBatch = false,
): Line[] {
  const [{ state }, { scope: matched, scans = [] }] = [scene, found];
  const notes = [...dialogLines(state), ...status(state.modal && 'the page behind the modal is blocked')];
  if (found.log) return [...logLines(found.log, state.url), ...dialogLines(state)];
  if (found.styles) return styleLines(found.styles, budget);
  const isPageWide = options.find !== undefined && options.selector === undefined && options.region === undefined;
  const roots = isPageWide ? [state.tree] : scopeOf(scene, options, matched);
  if (roots.length === 0) return [...status(nothingLine(scene, options)), ...notes];
  if (options.layout) {
    const isPart = options.selector !== undefined || options.region !== undefined;
    const refs = isPart ? roots.flatMap((root) => Array.from(descendants(root), ({ ref }) => ref)) : undefined;
    return layoutLook(state, budget, refs && new Set(refs));
  }
  if (options.rows) return rows(roots, scene, options, budget, scans, isInBatch);
  const left = budget - costOf(notes);
  if (found.prose) return [...proseLines(found.prose, roots, left), ...notes];
  if (options.find === undefined) return [...contentOf(roots, scene, options, left), ...notes];
  return [...find(filtered(roots, options), scene, options, left, scans), ...notes];
}

function contentOf(roots: TreeNode[], scene: Scene, options: ObserveOptions, budget: number): Line[] {
  const { tree, inView } = scene;
  const holder = holderOf(roots, tree);
  const kept = filtered(roots, options);
  if (options.detail === 'outline') return outline(roots, holder, budget, options.depth);

  // These options are the way to what a brief view leaves out.
  const { selector, interactive, depth, detail } = options;
  const isBrief =
    selector === undefined && !interactive && depth === undefined && detail !== 'full' && Number.isFinite(budget);
  const tops = kept.map((root) => topPart(root, tree.get(root.ref) === root ? tree : undefined, isBrief, depth));
  // A control that is asked for by itself is shown in full: a select with all its options, a link with its address.
  const full = options.detail === 'full' || (kept.length === 1 && Boolean(kept[0]?.control));
  const lines = fitParts(tops, { budget, inView, holder, style: { full } });
  return lines.length > 0 ? lines : status(options.interactive ? 'no controls' : 'empty');
}

function nothingLine({ state }: Scene, { selector, region }: ObserveOptions): string {
  if (region === undefined) return `nothing visible matches ${quoted(selector ?? '', 100)}`;
  const roles = new Set([...descendants(state.tree)].map(({ role }) => role));
  const regions = Object.entries(ROLES_OF_REGION).flatMap(([name, its]) =>
    its.some((it) => roles.has(it)) ? name : [],
  );
  return `no ${region} region${selector === undefined ? '' : ' there'}; the page has ${regions.join(', ') || 'no regions'}`;
}

const ROLES_OF_REGION: Record<NonNullable<ObserveOptions['region']>, string[]> = {
  main: ['main'],
  nav: ['navigation'],
  header: ['banner'],
  footer: ['contentinfo'],
  sidebar: ['complementary'],
  article: ['article'],
  form: ['form', 'search'],
  dialog: ['dialog', 'alertdialog'],
};

/** The subtrees that a look is about. `matched` are the refs that the browser found for a CSS selector. */
export function scopeOf(scene: Scene, { selector, region }: ObserveOptions, matched?: readonly string[]): TreeNode[] {
  const { tree, state } = scene;
  if (selector === undefined && region === undefined) return reachable(scene);
  const selected =
    selector === undefined ? [state.tree] : tree.all(matched?.length ? matched : [refIn(selector) ?? selector]);
  const roots = outermost(selected.length === 1 ? withSection(selected[0] as TreeNode, tree) : selected, tree);
  if (region === undefined) return roots;
  const found = roots.flatMap((root) =>
    [...descendants(root)].filter(({ role }) => ROLES_OF_REGION[region].includes(role)),
  );
  return outermost(found.length === 0 && region === 'dialog' ? tree.all(state.modal?.refs) : found, tree);
}

/** A heading stands for its section: all up to the next heading of its level or above. */
function withSection(node: TreeNode, tree: TreeIndex): TreeNode[] {
  if (node.role !== 'heading') return [node];
  const following = tree.parentOf(node)?.children?.slice(tree.positionOf(node) + 1) ?? [];
  const end = following.findIndex(({ role, level = 0 }) => role === 'heading' && level <= (node.level ?? 0));
  return [node, ...(end < 0 ? following : following.slice(0, end))];
}

/** Roles that the page itself uses to say that their text must be read. */
const ANNOUNCING_ROLES = new Set(['heading', 'alert', 'status']);

const controlsOnly = pruner((node) => Boolean(node.control));
const essentials = pruner((node) => Boolean(node.control) || ANNOUNCING_ROLES.has(node.role));

/** The subtrees with only what the options ask for, and the containers around that. */
export function filtered(roots: readonly TreeNode[], { detail, interactive }: ObserveOptions): TreeNode[] {
  if (interactive) return roots.flatMap((root) => controlsOnly(root) ?? []);
  return detail === 'min' ? roots.flatMap((root) => essentials(root) ?? []) : [...roots];
}

function pruner(keeps: (node: TreeNode) => boolean): (root: TreeNode) => TreeNode | undefined {
  return foldTree<TreeNode | undefined>((node, results) => {
    if (keeps(node)) return node;
    const siblings = node.children ?? [];
    const children = results.flatMap((kept, position) => {
      const child = siblings[position] as TreeNode;
      if (!kept) return [];
      if (isCell(kept) && !keeps(kept)) return kept.children ?? [];
      const isRecord = (child.role === 'row' && !isHeaderRow(child)) || (isCard(siblings, position) && !child.inline);
      return [isRecord || child.role === 'listitem' ? labelled(kept, child) : kept];
    });
    return children.length > 0 ? { ...node, children } : undefined;
  });
}

/** A record keeps its first words as a name, or its "Edit" button could not be told from the next one's. */
function labelled(pruned: TreeNode, whole: TreeNode): TreeNode {
  const label = labelOf(whole);
  if (!label || pruned.name) return pruned;
  for (const { name } of descendants(pruned)) if (name && label.includes(name)) return pruned;
  return { ...pruned, name: clipped(label, 40) };
}

const MAX_HEADING_CHARS = 120;

/** The headings, each with the ref that expands its section. To fit the budget, the lowest levels go first. */
function outline(roots: TreeNode[], holder: TreeNode, budget: number, depth = Number.POSITIVE_INFINITY): Line[] {
  const headings = roots.flatMap((root) => [...descendants(root)].filter(({ role }) => role === 'heading'));
  if (headings.length === 0) return status('no headings');
  const levelOf = ({ level = 2 }: TreeNode): number => level;
  const levels = [...new Set(headings.map(levelOf))].sort((a, b) => a - b).slice(0, Math.max(1, depth));
  const linesDownTo = (level: number): Line[] =>
    headings.flatMap((it) => (levelOf(it) <= level ? line('content', [summaryOf(it, MAX_HEADING_CHARS, true)]) : []));
  const rest = (count: number): Line => line('count', spans`… ${counted(count, 'more heading')} in ${refOf(holder)}`);
  const fits = (level: number): boolean => {
    const lines = linesDownTo(level);
    return costOf(lines.length < headings.length ? [...lines, rest(headings.length)] : lines) <= budget;
  };
  // A single h1 is useless as an outline, so the second level is included even if it must be cut.
  const first = linesDownTo(levels[0] ?? 0).length > 1 ? 0 : 1;
  const lines = linesDownTo(levels.slice(first).findLast(fits) ?? levels[first] ?? levels[0] ?? 0);
  return listWithin(lines, headings.length, budget, rest);
}
