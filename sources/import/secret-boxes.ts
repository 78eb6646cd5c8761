import { type ForeignNode, type ForeignPage, nodesIn } from './recording.js';

const MAX_BOX_CHARS = 4;
const MAX_CARD_BOXES = 4;

/** The rows of boxes that hold a card or a code between them. Often only the first box is known to be secret. */
export function secretRows(page: ForeignPage): ForeignNode[][] {
  const rows: ForeignNode[][] = [];
  let row: ForeignNode[] = [];
  for (const node of nodesIn(page.nodes)) {
    const { role, value = '' } = node.fields;
    if (role !== 'textbox' && role !== 'spinbutton') continue;
    const isFull = value.length === MAX_BOX_CHARS && row.length === MAX_CARD_BOXES;
    if (row[0]?.fields.value?.length === value.length && !isFull) row.push(node);
    else {
      const starts = value !== '' && value.length <= MAX_BOX_CHARS && (node.secret || page.secrets.includes(value));
      row = starts ? [node] : [];
      if (starts) rows.push(row);
    }
  }
  return rows.filter(({ length }) => length > 1);
}
