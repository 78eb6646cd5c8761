// The words that a person takes for a control's name, though the page has not tied them to it: a label beside it, the
// first words of its row, and the heading of its column.
import { holdsText, isCell, isText, isWrapper } from '../node-kinds.js';
import { columnOf, recordOf } from '../record.js';
import { descendants, foldTree, type TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import type { PlacedTree } from './placed-tree.js';

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox']);
const ROW_ROLES = new Set(['row', 'listitem', 'clickable']);
const MAX_LABEL_CHARS = 120;
/** A label may have a hint and a mark with it. More texts than this are content. */
const MAX_LABEL_TEXTS = 3;
/** How many containers may stand between a control and its label, or between a row and its header. */
const MAX_LEVELS = 4;
const MIN_COLUMNS = 3;
/** A scroll bar narrows the rows and not their header. */
const MAX_EDGE_PX = 20;
const ENDS_IN_ARROW = /[▾▼⌄˅⏷]$/;

export const isField = ({ control, role }: TreeNode): boolean => control === true && FIELD_ROLES.has(role);
const isToggle = ({ control, checked }: TreeNode): boolean => control === true && checked !== undefined;
const hasWords = ({ name = '' }: TreeNode): boolean => /[\p{L}\p{N}]/u.test(name);

/** What it shows is a value, and not what it is for. A button beside "Ada" is not called that, as it may delete her. */
const takesLabel = (node: TreeNode): boolean =>
  isField(node) ||
  isToggle(node) ||
  (node.control === true && (node.expanded !== undefined || ENDS_IN_ARROW.test(node.name ?? '')));

const inputCount = foldTree<number>((node, inner) =>
  isField(node) || isToggle(node) ? 1 : inner.reduce((a, b) => a + b, 0),
);
const hasInput = (node: TreeNode): boolean => inputCount(node) > 0;
const controlCount = foldTree<number>((node, inner) => (node.control ? 1 : inner.reduce((a, b) => a + b, 0)));
/** The first few texts in a node, apart from those in named controls. */
const textsIn = foldTree<string[]>((node, inner) => {
  if (node.control && (node.name || isField(node))) return [];
  return holdsText(node) && hasWords(node) ? [node.name ?? ''] : inner.flat().slice(0, MAX_LABEL_TEXTS + 1);
});
const namesIn = (root: TreeNode): string[] => [...descendants(root)].filter(hasWords).map(({ name = '' }) => name);

/** Where the labels stand among some siblings: `both` if there are words at each end. */
const labelSides = new WeakMap<TreeNode, 'before' | 'after' | 'both'>();

function sideOfLabels(parent: TreeNode): 'before' | 'after' | 'both' {
  let side = labelSides.get(parent);
  if (!side) {
    const parts = (parent.children ?? []).filter((it) => hasInput(it) || textsIn(it).length > 0);
    const [leads, trails] = [parts[0], parts.at(-1)].map((it) => it !== undefined && !hasInput(it));
    side = trails ? (leads ? 'both' : 'after') : 'before';
    labelSides.set(parent, side);
  }
  return side;
}

/** Listing candidates tries many targets on one tree. */
const knownLabels = new WeakMap<PlacedTree, Map<TreeNode, string[]>>();

/** `inScope` asks for a cell's column too, which names nothing until a scope has picked the row. */
export function labelsOf(node: TreeNode, tree: PlacedTree, inScope: boolean): string[] {
  const isInput = takesLabel(node);
  const isContent = inScope && (isCell(node) || node.role === 'clickable' || node.role === 'link');
  if (!isInput && !isContent) return [];
  const known = knownLabels.get(tree) ?? new Map<TreeNode, string[]>();
  let labels = known.get(node);
  if (!labels) {
    const all = [
      ...(isInput ? [...beside(node, tree), ...rowWords(node, tree), ...sharedNames(node, tree)] : []),
      ...columnHeading(node, tree),
    ];
    labels = all.filter(({ length }) => length <= MAX_LABEL_CHARS);
    knownLabels.set(tree, known.set(node, labels));
  }
  return labels;
}

function beside(node: TreeNode, tree: TreeIndex): string[] {
  const lineage = [...tree.lineage(node)];
  // A container of one thing, as in a table that only lays out, puts nothing between a field and its label.
  const wrappers = lineage.slice(1, MAX_LEVELS + 1).filter(({ children }) => children?.length === 1);
  const path = lineage.slice(0, MAX_LEVELS + 1 + wrappers.length);
  for (const [level, parent] of path.slice(1).entries()) {
    const siblings = parent.children ?? [];
    const at = tree.positionOf(path[level] as TreeNode);
    const [before, after] = [-1, 1].map((step) => runFrom(siblings, at, step)) as [Run, Run];
    const isAlone = !before.meetsInput && !after.meetsInput;
    if (before.texts.length + after.texts.length === 0) {
      // A slider and the box that shows its number share their label.
      if (!isAlone && !(node.role === 'slider' && siblings.length === 2)) return [];
      continue;
    }
    // A hint may stand between a field and its label. One that has a name is not also called by remoter words.
    const leading = before.texts.slice(0, node.name ? 1 : 2).flat();
    const trailing = after.texts[0] ?? [];
    // A field that has a table to itself, with its buttons, is never followed by its label.
    const side = path[level]?.role === 'table' ? 'before' : sideOfLabels(parent);
    // Words after a field are mostly a hint, or the label of what comes next.
    if (!isToggle(node)) return side !== 'after' ? leading : isAlone && level === 0 ? trailing : [];
    if (side !== 'both') return side === 'before' ? leading : trailing;
    return isAlone ? [...leading, ...trailing] : parent.inline && node.role !== 'switch' ? trailing : [];
  }
  return [];
}

/** A field is also called by the checkbox that switches it on, and by a named section in which it is the only one. */
function sharedNames(node: TreeNode, tree: PlacedTree): string[] {
  if (!isField(node)) return [];
  const before = tree.parentOf(node)?.children?.slice(0, tree.positionOf(node)).slice(-2) ?? [];
  const box = node.name ? undefined : before.findLast(({ control }) => control);
  const hasOwnWords = before.some(
    (it) => isText(it) && it.name !== box?.name && before.indexOf(it) > before.indexOf(box as TreeNode),
  );
  const section = [...tree.lineage(node)].slice(1, MAX_LEVELS + 1).find(({ name }) => name);
  const isSole = section && /^(?:region|group)$/.test(section.role) && inputCount(section) === 1;
  return [box && isToggle(box) && !hasOwnWords ? box.name : undefined, isSole ? section.name : undefined].flatMap(
    (it) => it ?? [],
  );
}

/** The one control of the smallest box that holds any, if these words begin that box and the control follows them. */
export function controlAfter(words: TreeNode, tree: PlacedTree): TreeNode | undefined {
  if (words.role !== 'text' || (words.name?.length ?? 0) > MAX_LABEL_CHARS) return undefined;
  const box = [...tree.lineage(words)].slice(1, MAX_LEVELS + 1).find((it) => controlCount(it) > 0);
  if (!box || !(isWrapper(box) || box.role === 'listitem') || controlCount(box) > 1) return undefined;
  const parts = [...descendants(box)];
  const at = parts.findIndex(({ control }) => control);
  const texts = parts.slice(0, at).filter((it) => isText(it) && hasWords(it));
  const control = parts[at] as TreeNode;
  // A field with words of its own is not for other words.
  const isLabel = texts[0] === words && texts.length <= MAX_LABEL_TEXTS && !(control.name && hasInput(control));
  return isLabel ? control : undefined;
}

/** The nameless field or toggle that comes straight after these words, if they are its label. */
export function inputAfter(words: TreeNode, tree: TreeIndex): TreeNode | undefined {
  const [siblings = [], at] = [tree.parentOf(words)?.children, tree.positionOf(words)];
  const [last, next] = [siblings[at - 1], isText(words) ? siblings[at + 1] : undefined];
  const isInput = (it: TreeNode): boolean => isField(it) || isToggle(it);
  const parts = next && hasInput(next) ? [...descendants(next)] : [];
  const first = parts.find((it) => it.name || isInput(it) || (it.control && !it.children));
  if (!first || !isInput(first) || first.name) return undefined;
  if (beside(first, tree).includes(words.name ?? '')) return first;
  // All else in its box is an input with a name of its own, a field's button, or its value shown a second time.
  const isAside = ({ role, name }: TreeNode): boolean =>
    !name || name === first.value || (role === 'button' && isField(first));
  const isOnly = parts.every((it) => it === first || (isInput(it) ? it.name : isAside(it)));
  return first !== next && isOnly && !(last && isInput(last) && !last.name) ? first : undefined;
}

/** The nameless field beside a label that listens for clicks, or before the end of a line, such as "(confirm)". */
export function fieldBeside(words: TreeNode, tree: PlacedTree): TreeNode | undefined {
  const [line, at] = [tree.parentOf(words), tree.positionOf(words)];
  const endsLine = line && (line.inline || isCell(line)) && line.children?.at(-1) === words;
  const [first, last] = [line?.children?.[0], line?.children?.at(-1)].map((it) => it && isField(it));
  const side = first && !last ? -1 : 1;
  const step = words.role === 'clickable' && !words.children ? side : words.role === 'text' && endsLine ? -1 : 0;
  const field = line?.children?.[at + step];
  return field && isField(field) && !field.name ? field : undefined;
}

interface Run {
  /** For each sibling that has any, the nearest first. */
  texts: string[][];
  meetsInput: boolean;
}

/** The words on one side of a place, up to the next input. */
function runFrom(siblings: readonly TreeNode[], at: number, step: number): Run {
  const texts: string[][] = [];
  for (let next = at + step, sibling = siblings[next]; sibling; next += step, sibling = siblings[next]) {
    if (hasInput(sibling)) return { texts, meetsInput: true };
    const own = textsIn(sibling);
    if (own.length > 0) texts.push(own.length > MAX_LABEL_TEXTS ? [] : own);
  }
  return { texts, meetsInput: false };
}

/** A row's first words name its nameless fields. Any of its words name its one nameless checkbox, which selects it. */
function rowWords(node: TreeNode, tree: PlacedTree): string[] {
  const [, ...around] = node.name ? [] : [...tree.lineage(node)].slice(0, MAX_LEVELS + 1);
  const row =
    around.find((it) => ROW_ROLES.has(it.role)) ??
    around.findLast((it) => isWrapper(it) && (isToggle(node) ? it === recordOf(node, tree) : tree.lineOf(it)));
  const parts = row ? [...descendants(row)] : [];
  if (isToggle(node)) {
    const isOnly = parts.filter(isToggle).length === 1 && !parts.some(isField);
    return isOnly ? parts.filter((it) => hasWords(it) && it.role !== 'button').map(({ name = '' }) => name) : [];
  }
  const earlier = parts.slice(0, parts.indexOf(node));
  const [first, ...others] = earlier.filter(hasWords);
  if (!first || !(holdsText(first) || isToggle(first) || first.role === 'link')) return [];
  // Later words are the labels of the fields that follow them, but in a table only once a field has come.
  const field = earlier.findLastIndex(isField);
  const labels = row?.role !== 'row' ? others : field < 0 ? [] : earlier.slice(field).filter(hasWords);
  return !labels.some(holdsText) ? [first.name ?? ''] : [];
}

function columnHeading(node: TreeNode, tree: PlacedTree): string[] {
  const [, ...around] = [...tree.lineage(node)].slice(0, MAX_LEVELS + 1);
  const row = around.find(({ role }) => role === 'row');
  const heading = row ? columnOf(node, row, tree) : node.control ? headingAbove(node, around, tree) : undefined;
  return heading ? [namesIn(heading).join(' ')] : [];
}

/** In a grid of plain boxes, the heading that stands over a cell. */
function headingAbove(cell: TreeNode, around: TreeNode[], tree: PlacedTree): TreeNode | undefined {
  const row = around.find(({ children = [] }) => children.length >= MIN_COLUMNS);
  const [box, line] = [tree.boxOf(cell), row && tree.lineOf(row)];
  if (!row || !box || !line) return undefined;
  const isInLine = (it: TreeNode): boolean => {
    const other = (it.children?.length ?? 0) >= MIN_COLUMNS ? tree.lineOf(it) : undefined;
    return (
      !!other && other.y < line.y && Math.abs(other.x - line.x) + Math.abs(other.width - line.width) <= MAX_EDGE_PX
    );
  };
  for (const outer of [...tree.lineage(row)].slice(1, MAX_LEVELS + 1)) {
    // The header is the first row of a grid, so each container is searched only at its start.
    let header = outer.children?.find(({ children }) => children);
    while (header && !isInLine(header)) header = header.children?.find(({ children }) => children);
    const headings = header?.children?.filter(hasWords) ?? [];
    if (!areHeadings(headings, row)) continue;
    const [only, other] = headings.filter((it) => {
      const { x = Number.NaN, width = 0 } = tree.boxOf(it) ?? {};
      return box.x < x + width / 2 && x + width / 2 < box.x + box.width;
    });
    return other ? undefined : only;
  }
  return undefined;
}

/** They are all of a kind, hold no figures, and are not built like the row's own cells. */
function areHeadings(headings: TreeNode[], row: TreeNode): boolean {
  const role = headings[0]?.role;
  return (
    headings.length >= MIN_COLUMNS &&
    headings.every((it) => it.role === role && !hasInput(it) && !/\d/.test(it.name ?? '')) &&
    !row.children?.some((it) => it.role === role && hasWords(it))
  );
}
