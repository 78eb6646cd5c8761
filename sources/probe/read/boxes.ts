// A code, a card number or a date is often typed into a row of short boxes.

const MAX_BOX_CHARS = 6;
/** For a box whose length only script enforces. */
const MAX_BOX_WIDTH_PX = 80;
const MAX_BOX_DEPTH = 3;
const MAX_ROW_FIELDS = 40;

export function isBox(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || !/^(text|tel|number|password)$/.test(element.type)) return false;
  const { maxLength } = element;
  if (maxLength > 0 && maxLength <= MAX_BOX_CHARS) return true;
  const width = element.offsetWidth;
  return width > 0 && width <= MAX_BOX_WIDTH_PX;
}

/** The nearest run of at least `minBoxes` boxes that the field is in, with no other field between them. */
export function rowOf(field: Element, minBoxes: number): HTMLInputElement[] {
  if (!isBox(field)) return [];
  let around = field.parentNode;
  for (let level = 0; around && level < MAX_BOX_DEPTH; level++, around = around.parentNode) {
    if (around.childElementCount > 2 * MAX_ROW_FIELDS) break;
    const found = around.querySelectorAll<HTMLInputElement>('input:not([type=hidden])');
    if (found.length > MAX_ROW_FIELDS) break;
    const inputs = [...found];
    const at = inputs.indexOf(field);
    const start = inputs.findLastIndex((input, place) => place < at && !isBox(input)) + 1;
    const end = inputs.findIndex((input, place) => place > at && !isBox(input));
    const row = inputs.slice(start, end < 0 ? undefined : end);
    if (row.length >= minBoxes) return row;
  }
  return [];
}
