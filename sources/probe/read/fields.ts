import { clipped } from '../../../model/text.js';
import type { NodeFields } from '../../../model/tree.js';
import { caretLine } from './caret.js';
import { givenName } from './name.js';
import { CONTROL_ROLES } from './role.js';
import { addShownStates } from './shown-state.js';
import { oneLine } from './text.js';

const MAX_HREF_CHARS = 500;
const PLAIN_INPUT_TYPES = new Set(['text', 'search', 'email', 'tel', 'url', 'number', 'range']);
const BUTTON_INPUT_TYPES = new Set(['button', 'submit', 'reset', 'image']);
const CHECKABLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const ARIA_FLAGS = ['selected', 'current', 'disabled', 'readonly', 'required', 'invalid', 'busy'] as const;

/** Fields whose validation message the browser has shown. */
export const validatedFields = new WeakSet<Element>();

export type FormField = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export function isFormField(element: Element): element is FormField {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement
  );
}

/** Changes whenever script or a person changes the field without changing the DOM. */
export function fieldSignature(field: FormField): string {
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ index }) => index).join();
  const message = validatedFields.has(field) ? field.validationMessage : '';
  return field instanceof HTMLInputElement
    ? `${field.checked}${field.indeterminate}${field.value}${message}`
    : field.value + message;
}

/** The element's own fields. What comes from its content is added when the tree is put together. */
export function fieldsOf(element: Element, role: string): NodeFields {
  const fields: NodeFields = { role };
  const name = givenName(element);
  if (name) fields.name = name;
  if (CONTROL_ROLES.has(role) || isFormField(element)) fields.control = true;
  if (CHECKABLE_ROLES.has(role)) fields.checked = false;
  if (role === 'heading') fields.level = Number(element.ariaLevel ?? element.localName[1]) || 2;
  if (element.hasAttributes()) addAriaStates(element, fields);
  if (fields.control && element.matches(':disabled')) fields.disabled = true;
  if (isFormField(element)) addFormStates(element, fields);
  else addNativeStates(element, fields);
  if ((fields.control || role === 'clickable') && !isFormField(element)) addShownStates(element, fields);
  const line = role === 'textbox' ? caretLine(element) : undefined;
  if (line) fields.caret_line = line;
  return fields;
}

function addAriaStates(element: Element, fields: NodeFields): void {
  for (const flag of ARIA_FLAGS) {
    const value = element.getAttribute(`aria-${flag}`);
    if (value && value !== 'false') fields[flag] = true;
  }
  for (const state of ['checked', 'pressed'] as const) {
    const value = element.getAttribute(`aria-${state}`);
    if (value) fields[state] = value === 'mixed' ? value : value === 'true';
  }
  if (element.hasAttribute('inert')) fields.disabled = true;
  if (element.ariaExpanded) fields.expanded = element.ariaExpanded === 'true';
  if (element.ariaSort && element.ariaSort !== 'none') fields.sort = element.ariaSort;
  const value = element.ariaValueText ?? element.ariaValueNow;
  if (value) fields.value = oneLine(value);
}

function addFormStates(field: FormField, fields: NodeFields): void {
  if (field.required) fields.required = true;
  if (validatedFields.has(field) && field.validationMessage) {
    fields.invalid = true;
    fields.message = field.validationMessage;
  }
  if (field instanceof HTMLSelectElement) {
    // Before Chromium 133 a bare `:open` throws, whereas `:is` forgives what it does not know.
    if (field.matches(':is(:open)')) fields.expanded = true;
    fields.options = Array.from(field.options)
      .filter(({ hidden }) => !hidden)
      .map(({ label }) => oneLine(label));
    fields.value = Array.from(field.selectedOptions, ({ label }) => oneLine(label)).join(', ');
  } else if (field instanceof HTMLInputElement && (field.type === 'checkbox' || field.type === 'radio')) {
    fields.checked = field.indeterminate && field.type === 'checkbox' ? 'mixed' : field.checked;
  } else if (!BUTTON_INPUT_TYPES.has(field.type)) {
    addTypedValue(field, fields);
  }
  fields.name ??= oneLine(field.title);
  if (!fields.name) delete fields.name;
}

function addTypedValue(field: HTMLInputElement | HTMLTextAreaElement, fields: NodeFields): void {
  const files = field instanceof HTMLInputElement ? field.files : null;
  const value = files ? Array.from(files, ({ name }) => name).join(', ') : field.value;
  // A page may forget to keep `aria-valuenow` up to date. A slider's number says less than its words do.
  const isWorded =
    field.type === 'range' && field.ariaValueText && Number(field.ariaValueNow ?? value) === Number(value);
  if (!isWorded) delete fields.value;
  if (value) fields.value ??= value;
  if (field instanceof HTMLInputElement && field.list && fields.role === 'combobox')
    fields.options = suggestions(field.list, value);
  if (field.readOnly) fields.readonly = true;
  if (field instanceof HTMLInputElement && !PLAIN_INPUT_TYPES.has(field.type)) fields.input_type = field.type;
  const placeholder = oneLine(field.placeholder);
  fields.name ??= oneLine(field.title) || placeholder;
  if (placeholder && placeholder !== fields.name) fields.placeholder = placeholder;
}

/** The browser draws these outside the page, and offers those that hold what has been typed. */
function suggestions({ options }: HTMLDataListElement, typed: string): string[] {
  const wanted = typed.toLowerCase();
  return [...options]
    .filter(({ value, label, disabled }) => value && !disabled && `${value}\n${label}`.toLowerCase().includes(wanted))
    .map(({ value }) => oneLine(value));
}

function addNativeStates(element: Element, fields: NodeFields): void {
  if (fields.role === 'link') {
    const href = hrefOf(element);
    // The ellipsis lets masking find a secret that was cut short.
    if (href) fields.href = clipped(href, MAX_HREF_CHARS);
  } else if (element.localName === 'summary' && element.parentElement instanceof HTMLDetailsElement) {
    fields.expanded = element.parentElement.open;
  } else if (element instanceof HTMLProgressElement) {
    if (element.position >= 0) fields.value = `${Math.round(element.position * 100)}%`;
  } else if (element instanceof HTMLMeterElement) {
    fields.value = String(element.value);
  } else if (element instanceof HTMLMediaElement) {
    fields.value = element.paused ? 'paused' : 'playing';
  }
}

/** As written, unless it would lead elsewhere if read against the page's own address: in a frame, or under a `<base>`. */
function hrefOf(link: Element): string | null {
  const href = link.getAttribute('href');
  const hasOtherBase = window !== window.top || link.baseURI !== document.URL;
  return href && hasOtherBase && !href.startsWith('#') && link instanceof HTMLAnchorElement ? link.href : href;
}
