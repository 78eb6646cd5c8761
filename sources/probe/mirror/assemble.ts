// Turns one element, whose children are done, into what it gives its parent.
import type { NodeFields } from '../../../model/tree.js';
import { withBoldRows } from '../appearance/bold-rows.js';
import { described } from '../appearance/describe.js';
import { fullDate, hintedName } from '../read/hints.js';
import type { Look } from '../read/look.js';
import { pdfLines } from '../read/pdf.js';
import { PICTURE_ROLES, TEXT_ROLES } from '../read/role.js';
import { addShownStates } from '../read/shown-state.js';
import { oneLine } from '../read/text.js';
import { shifted } from '../read/typesetting.js';
import { withIconsNamed } from './cell-icons.js';
import { clickableNode, delegatedItems, isSingleControl, listensForList } from './clickable.js';
import { controlNode } from './control.js';
import { editorNode } from './editor.js';
import { ElementRecord, type Piece, type SemanticNode, semanticNode } from './element-record.js';
import { labelNodes } from './labels.js';
import { closeLines } from './lines.js';
import { namedByNeighbour } from './neighbours.js';
import { readingOrder } from './order.js';
import { areLineNumbers, withoutFace, withoutFrame, withoutSpacers, withoutTicks } from './ornaments.js';
import { withPinnedCellsJoined } from './pinned.js';
import { withSpansFilled } from './spans.js';
import { dependencyStackNode } from './stack-trace.js';

export interface PageLookup {
  recordOf(element: Element): ElementRecord | undefined;
  hasListener(element: Element): boolean;
}

/** Below this, containers give way to their content, so that no tree is too deep to print, store or parse. */
export const MAX_CONTAINER_DEPTH = 150;
const KEPT_WHEN_EMPTY = new Set([
  'main',
  'iframe',
  'progressbar',
  'meter',
  'cell',
  'gridcell',
  'columnheader',
  'rowheader',
]);
const CLICKABLE_AS_THEY_ARE = new Set([...TEXT_ROLES, ...PICTURE_ROLES, 'row', 'listitem', 'article', 'figure']);

export function assemble(record: ElementRecord, page: PageLookup): Piece[] {
  record.nodeId = undefined;
  const look = record.reading?.look;
  if (!look) return [];
  const { element } = record;
  if (element.localName === 'br') return [{ text: '\n', struck: look.struck, source: record.id }];
  if (look.prompt && !look.fields?.control) return [];
  const content = look.prompt ? [] : withoutTicks(contentOf(record, look));
  const inline = look.flow === 'inline' || look.flow === 'spaced';
  if (element instanceof HTMLLabelElement && element.control && look.shown) {
    const nodes = labelNodes(record, element.control, content, (it) => page.recordOf(it));
    if (nodes) return nodes.map((node) => ({ node, inline }));
  }

  const isRoot = element === document.documentElement || element === document.body;
  const listens =
    page.hasListener(element) && (hasArea(record) || content.some((it) => 'node' in it || it.text.trim()));
  const clickable = look.shown && !isRoot && !look.unclickable && (look.looksClickable || listens);
  if (
    inline &&
    !look.fields &&
    !clickable &&
    !look.scrollable &&
    !look.figure?.role &&
    !(element instanceof SVGGeometryElement)
  )
    return look.flow === 'spaced' ? spaced(record, content) : content;

  const lines = closeLines(record, content);
  const whole = editorNode(record, lines.nodes) ?? dependencyStackNode(record);
  if (whole) {
    record.nodeId = whole.id;
    return [{ node: whole, inline }];
  }
  if (!look.fields?.control && areLineNumbers(record, lines.nodes)) return [];
  lines.nodes = namedByNeighbour(withSpansFilled(record, withPinnedCellsJoined(record, lines.nodes)));
  const role = look.shown ? look.fields?.role : undefined;
  if (role === 'cell' || role === 'gridcell' || (role === 'listitem' && clickable))
    lines.nodes = withIconsNamed(record, lines.nodes);
  if (record.level > MAX_CONTAINER_DEPTH && !look.fields?.control && lines.nodes.length > 1)
    return lines.nodes.map((node) => ({ node, inline: false }));
  const sideBySide =
    look.flow === 'row' && lines.nodes.length > 1 && lines.nodes.every(({ children }) => children.length === 0);
  const items =
    !isRoot && !look.fields?.control && (clickable || page.hasListener(element))
      ? delegatedItems(record, lines.nodes)
      : undefined;
  const own = nodeOf(
    record,
    look,
    withBoldRows(record, items ?? lines.nodes),
    lines.inline || sideBySide,
    clickable && !items,
  );
  const node = (own && withoutFrame(own)) ?? described(record, own);
  if (node?.id === record.id) record.nodeId = node.id;
  return node ? [{ node, inline }] : [];
}

function hasArea(record: ElementRecord): boolean {
  return record.reading?.look.hasArea === true || record.children.some(hasArea);
}

function contentOf(record: ElementRecord, look: Look): Piece[] {
  const content: Piece[] = [];
  const addText = (text: string, source: Text | string): void => {
    if (text) content.push({ text, struck: look.struck, source, keepsSpaces: look.keepsSpaces });
  };
  if (look.shown) addText(look.before, `${record.id}-before`);
  for (const part of withoutSpacers(readingOrder(record.parts, look))) {
    if (part instanceof ElementRecord) for (const piece of part.pieces) content.push(piece);
    else if (look.textShown) addText(look.keepsLines ? part.data : part.data.replace(/\s+/g, ' '), part);
  }
  for (const [at, line] of pdfLines(record.element).entries()) {
    const name = oneLine(line);
    if (name) content.push({ node: semanticNode(`${record.id}-${at}`, record, { role: 'text', name }), inline: false });
  }
  if (look.shown) addText(look.after, `${record.id}-after`);
  if (!look.shift) return content;
  return content.map((piece) => ('text' in piece ? { ...piece, text: shifted(piece.text, look.shift) } : piece));
}

function spaced(record: ElementRecord, content: Piece[]): Piece[] {
  const gap: Piece = { text: ' ', struck: false, source: record.id };
  // The parts of an inline flex box are blocks by style, yet stand on the line.
  const [only] = content;
  const parts =
    content.length === 1 && only && 'node' in only && only.node.children.length === 0
      ? [{ ...only, inline: true }]
      : content;
  return [gap, ...parts, gap];
}

function nodeOf(
  record: ElementRecord,
  look: Look,
  children: SemanticNode[],
  inline: boolean,
  clickable: boolean,
): SemanticNode | undefined {
  if (look.fields?.control && look.shown) return withoutFace(controlNode(record, look, look.fields, children));
  const fields: NodeFields = look.fields && !look.fields.control ? { ...look.fields } : { role: 'group' };
  if (look.scrollable && look.shown) fields.scrollable = true;
  if (clickable && !fields.scrollable && isSingleControl(children) && !listensForList(look, children)) {
    if (fields.role === 'group') return clickableNode(record, children, inline);
    // Other containers take the focus or listen for the sake of what they hold, unless the cursor says otherwise.
    const isButton = record.reading?.inherited.pointer && children.every(({ controls }) => controls === 0);
    if (CLICKABLE_AS_THEY_ARE.has(fields.role) || isButton) {
      fields.control = true;
      addShownStates(record.element, fields);
    }
  }
  const [only] = children;
  if (PICTURE_ROLES.has(fields.role)) {
    const name = fields.name ?? oneLine(record.element.getAttribute('title') ?? '');
    const told = name || (fields.control && look.iconSized ? hintedName(record.element) : '');
    if (told) fields.name = told;
    if (only) return semanticNode(record.id, record, fields, children);
    return look.shown && (name || fields.control || !look.iconSized)
      ? semanticNode(record.id, record, fields)
      : undefined;
  }
  if (fields.role === 'iframe' && !fields.name && record.element.hasAttribute('title'))
    fields.name = oneLine(record.element.getAttribute('title') ?? '');
  if (!only)
    return look.shown && (KEPT_WHEN_EMPTY.has(fields.role) || fields.control)
      ? semanticNode(record.id, record, fields)
      : undefined;
  if (TEXT_ROLES.has(fields.role)) {
    // What a person reads in a cell or a heading is its content, whatever a screen reader is told.
    delete fields.name;
    if (children.length === 1 && only.fields.role === 'text') {
      const date = fields.control && fullDate(record.element, only.fields.name);
      return semanticNode(record.id, record, { ...only.fields, ...fields, ...(date && { name: date }) });
    }
  }
  if (children.length === 1 && fields.role === 'group' && Object.keys(fields).length === 1) return only;
  if (inline) fields.inline = true;
  // A caption or legend is already the name.
  const isCaption = children.length > 1 && only.fields.role === 'text' && only.fields.name === fields.name;
  return semanticNode(record.id, record, fields, isCaption ? children.slice(1) : children);
}
