// Which of several nodes that a target names equally well is meant: by what is on top, and by what was just done.
import type { ActionType } from '../action.js';
import type { LayoutEntry } from '../layout.js';
import { hasRecordRole, sizeOf } from '../record.js';
import { descendants, type TreeNode } from '../tree.js';
import { isCommand, isDestructive, SAVES } from './guess.js';
import { isField } from './labels.js';
import { lowest } from './names.js';
import type { PlacedTree } from './placed-tree.js';
import { folded } from './words.js';

/** An action that has been done. */
export interface Done {
  type: ActionType;
  /** Its target. */
  ref?: string | undefined;
  /** The tree before it, which tells what it revealed. */
  before?: TreeNode | undefined;
}

/** A `PageState` is one. */
export interface TargetPage {
  tree: TreeNode;
  layout?: readonly LayoutEntry[] | undefined;
  modal?: { refs: readonly string[] } | undefined;
  focused_ref?: string | undefined;
  last?: Done | undefined;
}

type Preference = (nodes: TreeNode[]) => TreeNode[];

const MAX_ROW_NODES = 40;
const MAX_TITLE_CHARS = 80;
const SEARCHES = /search|filter|such|recherch|busca|cerca|zoek|поиск|搜索|検索|검색/i;

export const isSearchBox = ({ role, name, label, placeholder }: TreeNode): boolean =>
  role === 'searchbox' || (role === 'textbox' && [name, label, placeholder].some((it) => it && SEARCHES.test(it)));

export class Preferences {
  constructor(
    private readonly page: TargetPage,
    private readonly tree: PlacedTree,
  ) {}

  /** Of two records with one name, neither is meant for being new or enabled, so `byPlace` asks only what is on top. */
  among(equals: TreeNode[], option: string | undefined, byPlace: boolean): TreeNode[] {
    const hasOption = (it: string): boolean => folded(it) === folded(option ?? '');
    const onTop: Preference[] = [
      (nodes) => nodes.filter((node) => this.isInModal(node)),
      (nodes) => nodes.filter((node) => this.isInPopup(node)),
      (nodes) => this.#uncovered(nodes),
      (nodes) => this.#linkOfRow(nodes),
      (nodes) => (option ? nodes.filter(({ options }) => !options || options.some(hasOption)) : nodes),
    ];
    const byHistory: Preference[] = [
      // The button for all the ticked rows came with the first tick, and a row's own only with the pointer.
      (nodes) => (this.page.last?.type === 'check' ? this.#besideTheRow(nodes) : nodes),
      // A form may grow a line as one is begun, and the rest of that one comes first.
      (nodes) => (nodes.every(isField) ? this.#restOfLine(nodes) : nodes),
      (nodes) => this.revealed(nodes),
      (nodes) => nodes.filter(({ disabled }) => !disabled),
      (nodes) => this.inFilledForm(nodes),
      (nodes) => this.#saveUnderTable(nodes),
      (nodes) => this.#besideAllRows(nodes),
      // A search does no harm, and the list's own box comes after the site's.
      (nodes) => (nodes.length === 2 && nodes.every(isSearchBox) ? nodes.slice(1) : nodes),
      (nodes) =>
        this.page.last?.type === 'click' && !isDestructive(nodes[0]?.name ?? '') ? this.#besideTheRow(nodes) : nodes,
    ];
    return [...onTop, ...(byPlace ? [] : byHistory)].reduce((nodes, prefer) => {
      const kept = nodes.length > 1 ? prefer(nodes) : nodes;
      return kept.length > 0 ? kept : nodes;
    }, equals);
  }

  isInModal(node: TreeNode): boolean {
    return [...this.tree.lineage(node)].some(({ ref }) => this.page.modal?.refs.includes(ref));
  }

  /** A menu may also be a site's navigation, which is always there. One that has popped up has the focus, or its button has. */
  isInPopup(node: TreeNode): boolean {
    const focused = this.tree.get(this.page.focused_ref);
    const isOpen = (menu: TreeNode): boolean =>
      focused?.expanded === true || [...this.tree.lineage(focused)].includes(menu);
    return [...this.tree.lineage(node)].some(
      (it) => /^(?:alert)?dialog$/.test(it.role) || (/^(?:menu|listbox)$/.test(it.role) && isOpen(it)),
    );
  }

  /** The other fields, or the buttons that follow, in the smallest part of the page around the field just filled in. */
  inFilledForm(nodes: TreeNode[]): TreeNode[] {
    const { type, ref } = this.page.last ?? {};
    const field = type === 'type' || type === 'select' ? this.tree.get(ref) : undefined;
    if (!field || isSearchBox(field) || nodes.includes(field)) return [];
    const path = [...this.tree.lineage(field)];
    const levelOf = (node: TreeNode): number => {
      const own = [...this.tree.lineage(node)];
      const at = own.findIndex((it) => path.includes(it));
      const level = path.indexOf(own[at] as TreeNode);
      const [branch, filled] = [own[at - 1], path[level - 1]];
      const follows = branch && filled && this.tree.positionOf(branch) > this.tree.positionOf(filled);
      return (isField(node) || (follows && node.role === 'button')) && level < path.length - 1 ? level : -1;
    };
    return lowest(
      nodes.filter((node) => levelOf(node) >= 0),
      levelOf,
    );
  }

  /** Those after the field just filled in and on its line, if that has brought another field like it. */
  #restOfLine(nodes: TreeNode[]): TreeNode[] {
    const field = this.tree.get(this.page.last?.ref);
    const line = field && [...this.tree.lineage(field)].slice(1, 3).find((it) => it.inline || it.role === 'row');
    const isLike = ({ role, name, options }: TreeNode): boolean =>
      role === field?.role && name === field.name && options?.join() === field.options?.join();
    const hasGrown = line && this.revealed([...descendants(this.page.tree)].filter(isLike)).length > 0;
    const parts = hasGrown ? [...descendants(line)] : [];
    return this.inFilledForm(nodes).filter((node) => parts.indexOf(node) > parts.indexOf(field as TreeNode));
  }

  /** A row's checkbox is often named after the row's link or button, which is what a click means. */
  #linkOfRow(nodes: TreeNode[]): TreeNode[] {
    const rows = new Set(nodes.map((node) => [...this.tree.lineage(node)].find(hasRecordRole)));
    const isPair =
      nodes.length === 2 && rows.size === 1 && !rows.has(undefined) && nodes.some(({ role }) => role === 'checkbox');
    const isNamesake = nodes[0]?.name === nodes[1]?.name;
    return isPair ? nodes.filter(({ role }) => role === 'link' || (role === 'button' && isNamesake)) : [];
  }

  /** A link that each row has would be named with its row, so the one in the navigation is meant. */
  #besideAllRows(nodes: TreeNode[]): TreeNode[] {
    const isIn = (node: TreeNode, role: string): boolean => [...this.tree.lineage(node)].some((it) => it.role === role);
    const rest = nodes.filter((node) => !isIn(node, 'row'));
    const isEntry = (node: TreeNode): boolean => node.role === 'link' && isIn(node, 'navigation') && !isCommand(node);
    return rest.length === 1 && nodes.length > 2 ? rest.filter(isEntry) : [];
  }

  /** Of two Saves around one table, with nothing to save before the first. A real form says what each button sends. */
  #saveUnderTable([first, second, third]: TreeNode[]): TreeNode[] {
    if (!first || !second || third || !SAVES.test(first.name ?? '')) return [];
    if ([...this.tree.lineage(first)].some(({ role }) => role === 'form')) return [];
    const [siblings = [], at] = [this.tree.parentOf(first)?.children, this.tree.positionOf(first)];
    const mayBeSaved = (node: TreeNode): boolean =>
      isField(node) ||
      node.checked !== undefined ||
      node.role === 'table' ||
      (node.name?.length ?? 0) > MAX_TITLE_CHARS;
    const isFrame = siblings[at + 1]?.role === 'table' && siblings[at + 2] === second;
    return isFrame && !siblings.slice(0, at).some((it) => [...descendants(it)].some(mayBeSaved)) ? [second] : [];
  }

  #uncovered(nodes: TreeNode[]): TreeNode[] {
    const shown = nodes.filter((node) => this.tree.boxOf(node));
    const covered = new Set(shown.filter((node) => shown.some((it) => this.tree.isUnderPanelOf(node, it))));
    return nodes.filter((node) => !covered.has(node));
  }

  /** Those that the last action brought. None if a namesake has gone, since then the new ones may be old ones drawn again. */
  revealed(nodes: TreeNode[]): TreeNode[] {
    const before = this.page.last?.before;
    if (before?.ref !== this.page.tree.ref) return [];
    const old = [...descendants(before)];
    const oldRefs = new Set(old.map(({ ref }) => ref));
    const fresh = nodes.filter(({ ref }) => !oldRefs.has(ref));
    const names = new Set(fresh.map(({ role, name }) => `${role} ${name}`));
    return old.some(({ ref, role, name }) => names.has(`${role} ${name}`) && !this.tree.has(ref)) ? [] : fresh;
  }

  /** Of two, the one outside the list, if the other is in the row that the pointer has been left on. */
  #besideTheRow(nodes: TreeNode[]): TreeNode[] {
    const { tree } = this;
    const isIn = (node: TreeNode, holder: TreeNode): boolean => [...tree.lineage(node)].includes(holder);
    const row = [...tree.lineage(tree.get(this.page.last?.ref))].find((it) => nodes.some((node) => isIn(node, it)));
    const isLine = row?.children && sizeOf(row) <= MAX_ROW_NODES;
    const opensAlike = (it: TreeNode): boolean =>
      it.role === 'clickable' || it.children?.[0]?.role === row?.children?.[0]?.role;
    const rows = (isLine && tree.parentOf(row)?.children?.filter((it) => it === row || opensAlike(it))) || [];
    return nodes.length === 2 && rows.length > 1 ? nodes.filter((node) => !rows.some((it) => isIn(node, it))) : [];
  }
}
