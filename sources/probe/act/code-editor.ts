// A code editor draws only some of its text, and closes brackets and indents as keys come. The clipboard's events are
// the one way to read and write its text as it is. They carry their own data, so the real clipboard is left alone.
import { closest } from '../flat-tree.js';
import { isNative } from './caret.js';

const EDITORS = '.monaco-editor, .CodeMirror, .cm-editor, .ace_editor';
const INPUTS = `.native-edit-context, textarea.inputarea, .ace_text-input, .cm-content[contenteditable],
  .CodeMirror > div > textarea, .CodeMirror-code[contenteditable]`;

/** What takes the keys for the editor that the element is part of, or is wrapped around. */
export function editorInputOf(element: Element): HTMLElement | undefined {
  if (element instanceof HTMLElement && element.matches(INPUTS)) return element;
  // Its find box is an ordinary field.
  if (isNative(element)) return undefined;
  const inputs = (closest(element, (at) => at.matches(EDITORS)) ?? element).querySelectorAll<HTMLElement>(INPUTS);
  return inputs.length === 1 ? inputs[0] : undefined;
}

function send(input: Element, type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  return !input.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
}

export function copyFrom(input: Element): string {
  const data = new DataTransfer();
  const isHandled = send(input, 'copy', data);
  // CodeMirror 5 leaves it to the browser, with the text in its textarea.
  const text = isHandled || !isNative(input) ? data.getData('text/plain') : input.value;
  return text.replace(/\r\n/g, '\n');
}

export function pasteInto(input: Element, text: string): void {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  send(input, 'paste', data);
}
