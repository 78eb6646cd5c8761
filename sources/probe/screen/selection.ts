import { focusedElement } from '../flat-tree.js';
import type { Reading } from '../protocol.js';
import { isSecretField } from '../read/secret-fields.js';
import { oneLine } from '../read/text.js';
import { toBox } from './layout.js';

export function selectedText(): Reading['selection'] {
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    const text = focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
    return text && !isSecretField(focused) ? { text, box: toBox(focused.getBoundingClientRect()) } : undefined;
  }
  const selection = getSelection();
  if (!selection || selection.isCollapsed || selection.rangeCount === 0) return undefined;
  const text = oneLine(selection.toString());
  return text ? { text, box: toBox(selection.getRangeAt(0).getBoundingClientRect()) } : undefined;
}
