import { CONTROL_ROLES, PICTURE_ROLES, STRUCTURE_ROLES, TEXT_ROLES } from '../../../model/roles.js';
import { closest, renderedParent } from '../flat-tree.js';
import { opensOwnList } from './popup.js';
import { boxOf } from './reach.js';

export { CONTROL_ROLES, PICTURE_ROLES, TEXT_ROLES };

const ROLE_OF_TAG: Record<string, string> = {
  article: 'article',
  aside: 'complementary',
  audio: 'video',
  button: 'button',
  canvas: 'canvas',
  dialog: 'dialog',
  embed: 'img',
  fieldset: 'group',
  figure: 'figure',
  form: 'form',
  frame: 'iframe',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  iframe: 'iframe',
  img: 'img',
  li: 'listitem',
  main: 'main',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  object: 'img',
  ol: 'list',
  output: 'status',
  progress: 'progressbar',
  search: 'search',
  summary: 'button',
  table: 'table',
  textarea: 'textbox',
  ul: 'list',
  video: 'video',
};

const ROLE_OF_INPUT: Record<string, string> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

export const ICON_SIZE = 48;
/** As jQuery UI's, which has no role. */
export const SLIDER_HANDLE = '[class*=slider i][class*=handle i][tabindex]';
const SECTIONING = new Set(['article', 'aside', 'main', 'nav', 'section']);

/** The element's role, or nothing for one that only carries text or style. */
export function roleOf(element: Element): string | undefined {
  const implicit = implicitRole(element);
  const stated = element.getAttribute('role');
  if (stated === null || implicit === 'iframe') return implicit;
  for (const role of stated.toLowerCase().split(/\s+/)) {
    if (role === 'none' || role === 'presentation') return implicit && keepsRole(implicit) ? implicit : undefined;
    if (role === 'img' || role === 'image') return implicit === 'canvas' ? implicit : 'img';
    if ((role === 'menu' || role === 'listbox') && opensOwnList(element))
      return role === 'menu' ? 'button' : 'combobox';
    if (CONTROL_ROLES.has(role) || TEXT_ROLES.has(role) || STRUCTURE_ROLES.has(role)) return role;
  }
  return implicit;
}

function keepsRole(role: string): boolean {
  return CONTROL_ROLES.has(role) || PICTURE_ROLES.has(role);
}

function implicitRole(element: Element): string | undefined {
  const tag = element.localName;
  if (element instanceof HTMLInputElement) return inputRole(element);
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (isEditingHost(element)) return 'textbox';
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'svg':
      return element.parentNode instanceof SVGElement ? undefined : 'img';
    case 'header':
    case 'footer':
      if (closest(renderedParent(element), (parent) => SECTIONING.has(parent.localName))) return undefined;
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ? 'region' : undefined;
    case 'tr':
    case 'td':
    case 'th':
      return tableRole(element);
    default:
      if (isTitledShape(element)) return 'img';
      if (element.hasAttribute('tabindex') && element.matches(SLIDER_HANDLE)) return 'slider';
      return Object.hasOwn(ROLE_OF_TAG, tag) ? ROLE_OF_TAG[tag] : undefined;
  }
}

/** A part of a chart or a map that says what it is. The parts of an icon have titles too, from the program that drew it. */
export function isTitledShape(element: Element): boolean {
  if (!(element instanceof SVGGeometryElement) || !element.ownerSVGElement) return false;
  if (!element.hasAttribute('aria-label') && element.firstElementChild?.localName !== 'title') return false;
  const { width, height } = boxOf(element.ownerSVGElement);
  return Math.max(width, height) >= ICON_SIZE;
}

function inputRole(input: HTMLInputElement): string {
  const role = ROLE_OF_INPUT[input.type] ?? 'textbox';
  return input.list && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
}

function tableRole(element: Element): string | undefined {
  const table = element.closest('table')?.getAttribute('role');
  if (table === 'none' || table === 'presentation') return undefined;
  if (element.localName === 'tr') return 'row';
  if (element.localName === 'td') return table === 'grid' || table === 'treegrid' ? 'gridcell' : 'cell';
  const scope = element.getAttribute('scope');
  const besideData = !scope && !element.closest('thead') && element.parentElement?.querySelector(':scope > td');
  return scope === 'row' || besideData ? 'rowheader' : 'columnheader';
}

export function isEditingHost(element: Element): boolean {
  if (element.localName === 'body' && document.designMode === 'on') return true;
  if (!element.hasAttribute('contenteditable') || !(element instanceof HTMLElement)) return false;
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}
