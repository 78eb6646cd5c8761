import type { Action } from '../../../model/action.js';
import { isNative } from '../act/caret.js';
import { isSecretField } from '../read/secret-fields.js';
import { oneLine } from '../read/text.js';

const UNTYPED_INPUTS = /^(button|submit|reset|image|checkbox|radio|file|hidden)$/;
export const MODIFIERS = ['Control', 'Alt', 'Meta', 'Shift'];
const SILENT_KEYS = new Set([...MODIFIERS, 'AltGraph', 'CapsLock', 'Dead', 'Process', 'Unidentified']);

export function takesText(element: Element): boolean {
  if (isNative(element)) return !UNTYPED_INPUTS.test(element.type);
  return element instanceof HTMLElement && element.isContentEditable;
}

function textIn(field: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are elements
  return isNative(field) ? field.value : (field as HTMLElement).innerText.replace(/\n$/, '');
}

/** Whether the next edit will replace all that the field holds. Email and number fields tell only the selection's text. */
export function isAllSelected(field: Element): boolean {
  const text = textIn(field);
  if (isNative(field) && field.selectionStart !== null)
    return text !== '' && field.selectionStart === 0 && field.selectionEnd === text.length;
  return text !== '' && String(getSelection()) === text;
}

/** The action that would give a field the value that it has. A checkbox is set by a click, which is told by itself. */
export function actionThatSets(field: Element): Action | undefined {
  if (field instanceof HTMLSelectElement)
    return { type: 'select', text: Array.from(field.selectedOptions, ({ label }) => oneLine(label)).join(', ') };
  if (field instanceof HTMLInputElement && field.type === 'file')
    return { type: 'upload', files: Array.from(field.files ?? [], ({ name }) => name) };
  if (!takesText(field)) return undefined;
  return { type: 'type', text: textIn(field), ...(isSecretField(field) && { secret: true }) };
}

/** Whether the key is part of writing in the field, as opposed to a press that means something by itself. */
export function writes(event: KeyboardEvent, field: Element): boolean {
  const { key, ctrlKey, metaKey } = event;
  if (!takesText(field)) return false;
  if ((ctrlKey || metaKey) && !event.getModifierState('AltGraph')) return /^[avx]$/i.test(key);
  return [...key].length === 1 || key === 'Backspace' || key === 'Delete';
}

/** The key as a `press` action names it. Nothing for a key that only changes the next one. */
export function chordOf(event: KeyboardEvent): string | undefined {
  if (!event.key || SILENT_KEYS.has(event.key)) return undefined;
  const key = event.key === ' ' ? 'Space' : event.key;
  const held = MODIFIERS.filter((name) => event.getModifierState(name) && (name !== 'Shift' || key.length > 1));
  return [...held, key].join('+');
}
