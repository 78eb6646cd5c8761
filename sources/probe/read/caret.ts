import { focusedElement } from '../flat-tree.js';

/** The line that the caret is in, from 1, if the field has the focus and more than one line. */
export function caretLine(field: Element): number | undefined {
  if (field !== focusedElement()) return undefined;
  if (field instanceof HTMLTextAreaElement) {
    const { value, selectionStart, selectionEnd, selectionDirection } = field;
    const caret = selectionDirection === 'backward' ? selectionStart : selectionEnd;
    return value.includes('\n') ? value.slice(0, caret).split('\n').length : undefined;
  }
  const { focusNode } = getSelection() ?? {};
  if (!(field instanceof HTMLElement && field.isContentEditable) || !focusNode) return undefined;
  const lines = [...field.childNodes].filter((node) =>
    node instanceof Element
      ? !getComputedStyle(node).display.startsWith('inline')
      : !node.previousSibling && /\S/.test(node.textContent ?? ''),
  );
  const startsBefore = (line: Node): boolean =>
    line.contains(focusNode) || Boolean(line.compareDocumentPosition(focusNode) & Node.DOCUMENT_POSITION_FOLLOWING);
  return (lines.length > 1 && lines.filter(startsBefore).length) || undefined;
}
