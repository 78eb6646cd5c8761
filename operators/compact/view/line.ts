import { countTokens } from '../../../model/tokens.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { Style } from '../../wording/node.js';
import { isCell, isPlain } from '../../wording/roles.js';
import { briefContent, briefWords } from './brief.js';
import { isBundle } from './bundle.js';
import { headOf } from './head.js';
import { measure } from './measure.js';
import type { Part } from './part.js';
import { cellsOf, isHeaderRow } from './table.js';
import { withoutDefaults } from './tidy.js';

export { headOf };

/** Containers whose role adds nothing to their content when that is on one line. */
const SILENT_ROLES = new Set(['group', 'listitem', 'paragraph']);
const MIN_CUT_CHARS = 12;

/** A whole subtree on one line. */
export function lineOf(part: Pick<Part, 'node' | 'depth'> & Partial<Part>, style: Style = {}): string {
  const { node, placeholder } = part;
  if (placeholder !== undefined) return placeholder;
  const line = uncutLine(part, style);
  const cut = style.limit === undefined ? 0 : charactersCut(node, style.limit);
  return cut === 0 ? line : `${line} … ${cut} more characters in ${node.ref}`;
}

/** The line that a headed part has over its children. */
export function headerOf({ node, isBrief }: Part, style: Style): string {
  if (isBundle(node) && node.shape) return node.shape.header;
  return headOf(isBrief ? withoutDefaults(node) : node, style);
}

function uncutLine({ node, depth, isBrief, parent, position = 0 }: Parameters<typeof lineOf>[0], style: Style): string {
  if (parent && isBundle(parent.node) && parent.node.shape) return parent.node.shape.line(position, style);
  if (node.children && node.role === 'row' && isPlain(node)) {
    const cells = isBrief ? briefContent(node, style) : contentOf(node, style);
    return isHeaderRow(node) ? `columns ${cells}` : depth > 0 ? cells : `row ${cells}`;
  }
  if (isBrief) return briefWords(node, style, true);
  if (!node.children) return headOf(node, style);
  return isSilent(node) ? contentOf(node, style) : `${headOf(node, style)}: ${contentOf(node, style)}`;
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
