// A row whose words are bold where its neighbours' are not, as an unread message's are.
import { tagOf } from '../flat-tree.js';
import { ElementRecord, type SemanticNode } from '../mirror/element-record.js';

const ROW_ROLES = new Set(['row', 'listitem', 'article']);
const FIELD_ROLES = new Set(['textbox', 'combobox', 'spinbutton']);
const MAX_ROW_ELEMENTS = 120;
/** Only a row's first few texts are compared. */
const MAX_TEXTS = 4;
const MAX_REMEMBERED = 200;

interface RowText {
  /** The way to it from the row, which is the same for its counterpart in another row. */
  path: string;
  record: ElementRecord;
  lettering?: string;
}

const textsOfRows = new WeakMap<ElementRecord['pieces'], RowText[]>();
/** The places that have been seen both bold and plain. Rows stay bold when the last plain one goes. */
const varying = new Set<string>();

export function withBoldRows(list: ElementRecord, nodes: SemanticNode[]): SemanticNode[] {
  if (list.boldTexts === 0 || (nodes.length < 2 && varying.size === 0)) return nodes;
  const rows = nodes.map((node) => (isRow(node) ? textsOf(childOf(list, node.owner)) : []));
  const plain = new Map<string, RowText>();
  for (const texts of rows) for (const text of texts) if (!isBold(text.record)) plain.set(text.path, text);
  const tag = tagOf(list.element);
  const standsOut = (text: RowText): boolean => {
    if (!isBold(text.record)) return false;
    const [place, other] = [`${tag} ${text.path} ${letteringOf(text)}`, plain.get(text.path)];
    if (varying.has(place)) return true;
    if (!other || letteringOf(other) !== letteringOf(text)) return false;
    if (varying.size < MAX_REMEMBERED) varying.add(place);
    return true;
  };
  if (plain.size === 0 && varying.size === 0) return nodes;
  return nodes.map((node, at) => {
    const { selected, current } = node.fields;
    return !selected && !current && rows[at]?.some(standsOut) && !isFormOrMenu(node)
      ? { ...node, fields: { ...node.fields, bold: true } }
      : node;
  });
}

/** Prose has bold words too, but its paragraphs and bullets are not worked. */
function isRow({ fields, controls, owner }: SemanticNode): boolean {
  if (fields.control || fields.role === 'row') return true;
  if (controls === 0) return false;
  if (ROW_ROLES.has(fields.role)) return true;
  const { element } = owner;
  const isAlike = (other: Element | null): boolean => other?.classList[0] === element.classList[0];
  const isRepeated = isAlike(element.previousElementSibling) || isAlike(element.nextElementSibling);
  return fields.role === 'group' && element.localName === 'div' && element.classList.length > 0 && isRepeated;
}

/** A field's label is bold for being one, and a menu for its current entry. */
function isFormOrMenu({ fields, children = [] }: SemanticNode): boolean {
  return FIELD_ROLES.has(fields.role) || (fields.role === 'group' && children.some((it) => it.fields.selected));
}

function childOf(list: ElementRecord, inner: ElementRecord): ElementRecord | undefined {
  let at: ElementRecord | undefined = inner;
  while (at && at.parent !== list) at = at.parent;
  return at;
}

function textsOf(row: ElementRecord | undefined): RowText[] {
  if (!row || row.size > MAX_ROW_ELEMENTS) return [];
  let texts = textsOfRows.get(row.pieces);
  if (!texts) {
    texts = [];
    addTexts(row, row.element.localName, texts);
    textsOfRows.set(row.pieces, texts);
  }
  return texts;
}

function addTexts(record: ElementRecord, path: string, texts: RowText[]): void {
  if (record.reading?.look.bold !== undefined) {
    texts.push({ path, record });
    return;
  }
  const parts = record.parts.filter((part): part is ElementRecord => part instanceof ElementRecord && part.texts > 0);
  // One row may have a `b` around words that are bare in the next, but a header's cell is no counterpart of a row's.
  for (const [at, part] of parts.entries()) {
    const step = parts.length > 1 || part.reading?.look.flow !== 'inline' ? `/${part.element.localName}${at}` : '';
    if (texts.length < MAX_TEXTS) addTexts(part, path + step, texts);
  }
}

function isBold({ reading }: ElementRecord): boolean {
  return reading?.look.bold === true;
}

/** A badge that only some rows have takes the place of other words, and is told from them by this. */
function letteringOf(text: RowText): string {
  if (text.lettering === undefined) {
    const { fontSize, borderTopLeftRadius } = getComputedStyle(text.record.element);
    text.lettering = `${fontSize} ${borderTopLeftRadius}`;
  }
  return text.lettering;
}
