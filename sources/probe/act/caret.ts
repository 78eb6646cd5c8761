// The text of an input, a textarea or an editable element, and places in it.
import type { Span } from '../../../model/span.js';

export type NativeField = HTMLInputElement | HTMLTextAreaElement;

export function isNative(element: Element): element is NativeField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function textOf(field: Element): string {
  return isNative(field) ? field.value : (field.textContent ?? '');
}

/** The selection, if the field tells it. */
export function selectionIn(field: Element): Span | undefined {
  const { length } = textOf(field);
  if (isNative(field))
    return field.selectionStart === null
      ? undefined
      : { head: field.selectionStart, tail: length - (field.selectionEnd ?? 0) };
  const selection = getSelection();
  if (!selection?.rangeCount || !field.contains(selection.anchorNode)) return undefined;
  const range = selection.getRangeAt(0);
  const before = new Range();
  before.setStart(field, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const head = String(before).length;
  return { head, tail: length - head - String(range).length };
}

/** The field must have the focus. */
export function select(field: Element, { head, tail }: Span): void {
  const end = Math.max(0, textOf(field).length - tail);
  const start = Math.min(head, end);
  const selection = getSelection();
  if (head === 0 && tail === 0) {
    if (isNative(field)) field.select();
    else selection?.selectAllChildren(field);
  } else if (!isNative(field)) {
    const to = placeAt(field, end, 'end');
    selection?.setBaseAndExtent(...(start === end ? to : placeAt(field, start, 'start')), ...to);
  } else if (field.selectionStart !== null) field.setSelectionRange(start, end);
  else {
    // Email and number fields have no range to set.
    selection?.modify('move', 'backward', 'documentboundary');
    for (let at = 0; at < end; at++) selection?.modify(at < start ? 'move' : 'extend', 'forward', 'character');
  }
}

/** Between two text nodes, a start belongs to the second and an end to the first. */
function placeAt(field: Element, offset: number, side: 'start' | 'end'): [Node, number] {
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  for (let left = offset; walker.nextNode(); ) {
    const { length } = walker.currentNode as Text;
    if (left < length || (left === length && side === 'end')) return [walker.currentNode, left];
    left -= length;
  }
  return [field, field.childNodes.length];
}
