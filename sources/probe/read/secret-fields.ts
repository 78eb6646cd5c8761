import { SECRET_AUTOCOMPLETE } from '../../../model/roles.js';
import { soundsSecret } from '../../../model/secrets/names.js';
import { rowOf } from './boxes.js';
import { labelsOf } from './name.js';

const MIN_ROW_BOXES = 3;
const CARD_GROUPS = 4;
const CARD_GROUP_DIGITS = 4;
/** A longer label is a sentence, which may mention a password without asking for one. */
const MAX_LABEL_CHARS = 80;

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
    saysSecret(element) ||
    continuesSecret(element) ||
    // A "show password" button may swap the field for a plain one of the same name.
    secretNames.has(keyOf(element)) ||
    (element.value !== '' &&
      /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')));
  if (secret) markSecret(element);
  return secret;
}

/** The secret that a field holds, or that it and the other boxes of its row hold between them. */
export function secretIn(field: HTMLInputElement): string {
  const boxes = partsWith(field);
  return boxes.length > 0 && boxes.every(isSecretField) ? boxes.map(({ value }) => value).join('') : field.value;
}

function saysSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '')) return true;
  return /^(text|tel|number)$/.test(field.type) && isNamedSecret(field, labelsOf(field));
}

function isNamedSecret(element: Element, labels: readonly Element[]): boolean {
  const referenced = element.hasAttribute('aria-labelledby') ? (element.ariaLabelledByElements ?? []) : [];
  return [
    ...['aria-label', 'placeholder', 'title', 'name', 'id'].map((name) => element.getAttribute(name)),
    ...[...labels, ...referenced].map(({ textContent }) => textContent?.replace(/\s+/g, ' ')),
  ].some((name) => name && name.length <= MAX_LABEL_CHARS && soundsSecret(name));
}

/** Of a row of boxes, often only the first says what it is for, or only the group around them. */
function continuesSecret(field: Element): boolean {
  const boxes = partsWith(field);
  const [first] = boxes;
  if (!first) return false;
  if (everSecret.has(first) || saysSecret(first)) return true;
  const group = first.closest('fieldset, [role=group]');
  return group !== null && isNamedSecret(group, [...group.querySelectorAll(':scope > legend')]);
}

/** The boxes that hold one value between them. Another label, as for the expiry after a card, starts another value. */
function partsWith(field: Element): HTMLInputElement[] {
  const values: HTMLInputElement[][] = [];
  for (const box of rowOf(field, MIN_ROW_BOXES)) {
    const last = values.at(-1) ?? [];
    const length = last[0]?.maxLength;
    const isWholeCard = length === CARD_GROUP_DIGITS && last.length === CARD_GROUPS;
    if (length !== undefined && !isWholeCard && (box.maxLength === length || labelsOf(box).length === 0))
      last.push(box);
    else values.push([box]);
  }
  return values.find((boxes) => boxes.length >= MIN_ROW_BOXES && boxes.includes(field as HTMLInputElement)) ?? [];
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
