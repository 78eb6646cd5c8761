import { quoted } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import { looks } from '../../wording/appearance.js';
import { counted, plural, roleWord, type Style, states } from '../../wording/node.js';
import { isCell, isPlain } from '../../wording/roles.js';
import { headOf } from './head.js';
import { looksOfRun } from './run-looks.js';
import { cellsOf } from './table.js';
import { isMereHolder, itemsOf, withoutDefaults } from './tidy.js';

/** From this many controls in a row, their role is said once. */
const MIN_RUN = 3;
/** More nameless controls in a row than this are given by the first and the last. */
export const MAX_LISTED_REFS = 12;

/** It has a role and a ref, and nothing but its looks to tell it from the next. */
export function isBlank(node: TreeNode): boolean {
  return (
    Boolean(node.control) && !node.children && headOf({ ...node, appearance: undefined }, {}, false) === roleWord(node)
  );
}

/** A node and all that it holds, in as few words as say the same. */
export function briefWords(node: TreeNode, style: Style, isWholeLine = false): string {
  const content = briefContent(node, style);
  if (isMereHolder(node) || (isCell(node) && isPlain(node) && content)) return content;
  const head = headOf(withoutDefaults(node), style);
  if (!content) return head;
  return isWholeLine ? `${head}: ${content}` : `${head} [${content}]`;
}

export function briefContent(node: TreeNode, style: Style): string {
  if (!node.children) return '';
  if (node.role === 'row')
    return cellsOf(node)
      .map((cell) => briefCell(cell, style))
      .join(',');
  return runsOf(itemsOf(node))
    .map((run) => runWords(run, node, style))
    .join(' ');
}

/** In a row, a cell that can be clicked needs its ref but not its role. */
export function briefCell(cell: TreeNode, style: Style): string {
  return isCell(cell) && cell.control && !cell.children
    ? `${cell.ref} ${headOf(cell, style, false)}`
    : briefWords(cell, style);
}

/** What follows a node's name: its states, and what it holds. */
export function afterName(node: TreeNode, style: Style): string {
  const content = briefContent(node, style);
  return states(withoutDefaults(node), style) + (content && ` [${content}]`);
}

function runsOf(items: readonly TreeNode[]): TreeNode[][] {
  const runs: TreeNode[][] = [];
  for (const [at, item] of items.entries()) {
    const last = items[at - 1];
    const goesOn = last?.control && item.control && last.role === item.role && isBlank(last) === isBlank(item);
    if (goesOn) runs.at(-1)?.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** `links e3 "Home" e4 "Orders" e5 "Help"`, or `365 clickables e7 to e371`. */
function runWords(run: TreeNode[], holder: TreeNode, style: Style): string {
  const [first, last] = [run[0], run.at(-1)] as [TreeNode, TreeNode];
  if (run.length < MIN_RUN) return run.map((node) => briefWords(node, style)).join(' ');
  if (run.length > MAX_LISTED_REFS && isBlank(first)) {
    const isConsecutive = run.every(({ ref }, at) => ref === `e${Number(first.ref.slice(1)) + at}`);
    return `${counted(run.length, roleWord(first))} ${first.ref} to ${last.ref}${isConsecutive ? '' : ` in ${holder.ref}`}${looksOfRun(run)}`;
  }
  const shared = run.every(({ appearance }) => appearance === first.appearance) ? first.appearance : undefined;
  const each = run.map((node) => {
    const name = node.name ? ` ${quoted(node.name, style.limit)}` : '';
    return node.ref + name + afterName(shared ? { ...node, appearance: undefined } : node, style);
  });
  return `${plural(roleWord(first))}${shared ? looks({ appearance: `each ${shared}` }) : ''} ${each.join(' ')}`;
}
