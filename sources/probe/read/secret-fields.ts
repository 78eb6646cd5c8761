import { SECRET_AUTOCOMPLETE } from '../../../model/roles.js';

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
    // A "show password" button may swap the field for a plain one of the same name.
    secretNames.has(keyOf(element)) ||
    (element.value !== '' &&
      /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')));
  if (secret) markSecret(element);
  return secret;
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
