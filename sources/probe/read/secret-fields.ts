import { SECRET_AUTOCOMPLETE } from '../../../model/roles.js';

const LONGEST_PART = 4;
const FEWEST_PARTS = 4;
const DEEPEST_PART = 3;

const everSecret = new WeakSet<Element>();
const secretNames = new Set<string>();

export function markSecret(element: Element): void {
  everSecret.add(element);
  const key = keyOf(element);
  if (key) secretNames.add(key);
}

/** Whether the field is, or ever was, for a password, a card or a one-time code. */
export function isSecretField(element: Element): boolean {
  if (everSecret.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const secret =
    element.type === 'password' ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '') ||
    continuesSecret(element) ||
    // A "show password" button may swap the field for a plain one of the same name.
    secretNames.has(keyOf(element)) ||
    (element.value !== '' &&
      /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')));
  if (secret) markSecret(element);
  return secret;
}

/** A code or a card number is often typed into a row of short boxes, of which only the first says what it is for. */
function continuesSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  const { maxLength } = field;
  if (maxLength < 1 || maxLength > LONGEST_PART) return false;
  let row: Element | null = field.parentElement;
  for (let level = 0; row && level < DEEPEST_PART; level++, row = row.parentElement) {
    const boxes = [...row.querySelectorAll('input')].filter((box) => box.maxLength === maxLength);
    if (boxes.length >= FEWEST_PARTS) return SECRET_AUTOCOMPLETE.test(boxes[0]?.getAttribute('autocomplete') ?? '');
  }
  return false;
}

/** For an attribute that has just changed: its old value may show that the field was secret. */
export function noteOldAttribute(element: Element, name: string | null, oldValue: string | null): void {
  if (oldValue === null) return;
  if (
    name === 'type'
      ? oldValue.toLowerCase() === 'password'
      : name === 'autocomplete' && SECRET_AUTOCOMPLETE.test(oldValue)
  )
    markSecret(element);
}

function keyOf(element: Element): string {
  return element.getAttribute('name') || element.getAttribute('id') || '';
}
