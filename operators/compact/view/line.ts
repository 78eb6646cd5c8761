import { quoted } from '../../../model/text.js';
import { countTokens } from '../../../model/tokens.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { roleWord, type Style, showsRef, states } from '../../wording/node.js';
import { isCell, isPlain, isText } from '../../wording/roles.js';
import { measure } from './measure.js';
import type { Part } from './part.js';
import { cellsOf, isHeaderRow } from './table.js';

/** Containers whose role adds nothing to their content when that is on one line. */
const SILENT_ROLES = new Set(['group', 'listitem', 'paragraph']);
const MIN_CUT_CHARS = 12;

/** What a node says of itself, without its children. */
export function headOf(node: TreeNode, style: Style = {}, withRef = showsRef(node)): string {
  const name = node.name ? quoted(node.name, style.limit) : '';
  const rest = states(node, style);
  if (isText(node) || (isCell(node) && !withRef && (name || !node.children))) return (name || '""') + rest;
  return `${withRef ? `${node.ref} ` : ''}${roleWord(node)}${name && ` ${name}`}${rest}`;
}

/** A whole subtree on one line. */
export function lineOf(
  { node, depth, placeholder }: Pick<Part, 'node' | 'depth' | 'placeholder'>,
  style: Style = {},
): string {
  if (placeholder !== undefined) return placeholder;
  const line = node.children ? containerLine(node, depth, style) : headOf(node, style);
  const cut = style.limit === undefined ? 0 : charactersCut(node, style.limit);
  return cut === 0 ? line : `${line} … ${cut} more characters in ${node.ref}`;
}

function containerLine(node: TreeNode, depth: number, style: Style): string {
  const content = contentOf(node, style);
  if (isHeaderRow(node) && isPlain(node)) return `columns ${content}`;
  if (node.role === 'row' && isPlain(node)) return depth > 0 ? content : `row ${content}`;
  return isSilent(node) ? content : `${headOf(node, style)}: ${content}`;
}

function contentOf(node: TreeNode, style: Style): string {
  if (node.role !== 'row') return (node.children ?? []).map((child) => within(child, style)).join(' ');
  return cellsOf(node)
    .map((cell) => cellWords(cell, style))
    .join(',');
}

/** In a row, a cell that can be clicked needs its ref but not its role. */
function cellWords(node: TreeNode, style: Style): string {
  if (!isCell(node) || !node.control || node.children) return within(node, style);
  return `${node.ref} ${headOf(node, style, false)}`;
}

function within(node: TreeNode, style: Style): string {
  if (!node.children) return headOf(node, style);
  return isSilent(node) ? contentOf(node, style) : `${headOf(node, style)} [${contentOf(node, style)}]`;
}

function isSilent(node: TreeNode): boolean {
  return (SILENT_ROLES.has(node.role) || isCell(node)) && isPlain(node);
}

function charactersCut(root: TreeNode, limit: number): number {
  let cut = 0;
  for (const { name = '', value = '' } of descendants(root)) {
    cut += Math.max(0, name.length - limit) + Math.max(0, value.length - limit);
  }
  return cut;
}

/** The line, with its texts cut as far as is needed for it to cost at most `tokens`, or as far as they can be. */
export function lineWithin(part: Part, style: Style, tokens: number): string {
  return cutToFit((limit) => lineOf(part, { ...style, limit }), measure(part.node).characters, tokens);
}

/** Calls `write` with ever lower limits on a text's length, until the result costs at most `tokens`. */
export function cutToFit(write: (limit: number | undefined) => string, characters: number, tokens: number): string {
  // No ordinary text has this many characters to a token, so there is no need to count all of a huge one.
  const most = 8 * tokens;
  let limit = Math.min(characters, most);
  let text = write(characters > most ? Math.max(MIN_CUT_CHARS, Math.floor(most)) : undefined);
  for (let cost = countTokens(text); cost > tokens && limit > MIN_CUT_CHARS; cost = countTokens(text)) {
    limit = Math.max(MIN_CUT_CHARS, Math.floor(limit * Math.min(0.9, tokens / cost)));
    text = write(limit);
  }
  return text;
}
