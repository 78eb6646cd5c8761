// Sliders, dropdowns and checkboxes that a page has built for itself.
import { closest, focusedElement, isWithin, renderedParent } from '../flat-tree.js';
import type { SliderState } from '../protocol.js';
import { SLIDER_HANDLE } from '../read/role.js';
import { oneLine } from '../read/text.js';
import { isDisabled } from './aim.js';
import { fieldIn } from './edit.js';

const SLIDERS = `[role=slider], [role=spinbutton], ${SLIDER_HANDLE}`;
const DROPDOWNS = `[role=combobox], [role=listbox], [role=menu], [role=menubar], [role=radiogroup], [aria-expanded],
  [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete], [class*=dropdown i], [class*=combo i]`;
/** As in `select__control`, and not in `selected` or the utility class `select-none`. */
const SELECT_CLASS = /select(?!ed|able|-(none|text|all|auto))/i;
const CHECKABLES = `input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio],
  [role=switch]`;
const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=link]';
const NUMBER = /-?\d+(?:\.\d+)?/g;

const matching =
  (selector: string) =>
  (element: Element): element is HTMLElement =>
    element.matches(selector);

/** The element and up to `count` of those around it, short of the body. */
function outwardFrom(element: Element, count: number): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = element; at && at !== document.body && line.length <= count; at = renderedParent(at))
    line.push(at);
  return line;
}

export function sliderIn(element: Element): HTMLElement | undefined {
  return fieldIn(element, matching(SLIDERS));
}

export function sliderState(element: Element): SliderState | undefined {
  const slider = sliderIn(element);
  if (!slider) return undefined;
  const number = (text: string | null): number | undefined => (text && !Number.isNaN(+text) ? +text : undefined);
  const now = number(slider.ariaValueNow);
  return {
    now,
    min: number(slider.ariaValueMin),
    max: number(slider.ariaValueMax),
    text: slider.ariaValueText ?? undefined,
    nearby: now === undefined ? numbersIn(outwardFrom(slider, 3).at(-1) ?? slider) : [],
    locked: isDisabled(slider) || slider.ariaReadOnly === 'true',
    upright: slider.role === 'spinbutton' || slider.ariaOrientation === 'vertical',
  };
}

function numbersIn(area: Element): number[] {
  const texts = Array.from(area.querySelectorAll('input'), ({ value }) => value);
  const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push((walker.currentNode as Text).data.replace(/,(?=\d{3})/g, ''));
  return texts.flatMap((text) => text.match(NUMBER) ?? []).map(Number);
}

/** Choosing begins with a press, which must not land on a button that does something else. */
export function looksLikeDropdown(element: Element): boolean {
  const says = (it: Element): boolean => it.matches(DROPDOWNS) || SELECT_CLASS.test(it.getAttribute('class') ?? '');
  if (says(element)) return true;
  if (element.matches('a[href], button, [role=button], input:is([type=submit], [type=checkbox], [type=radio])'))
    return false;
  return outwardFrom(element, 2).some(says) || fieldIn(element, matching('[role=combobox]')) !== undefined;
}

/** What `select` is to make of an element that is no native select. A text field may offer suggestions. */
export function widgetOf(element: Element): 'slider' | 'dropdown' | 'not-select' {
  if (sliderIn(element) ?? fieldIn(element, matching('input[type=range]'))) return 'slider';
  const suggests = element.matches('input[class*=autocomplete i], input[class*=typeahead i]');
  return suggests || looksLikeDropdown(element) ? 'dropdown' : 'not-select';
}

export function isExpanded(element: Element): boolean {
  const opener = closest(element, matching('[role=combobox], [aria-haspopup]')) ?? element;
  // The attribute may lag behind the list, and closing a closed list opens it.
  const [, ...lists] = listsOf(element);
  const isHidden = lists.length > 0 && !lists.some((list) => list.checkVisibility({ visibilityProperty: true }));
  return !isHidden && opener.matches('[aria-expanded=true], :has([role=combobox][aria-expanded=true])');
}

/** Where the page says that the element's options are. */
export function listsOf(element: Element): Element[] {
  const box = closest(element, matching('[role=combobox], [aria-haspopup]'));
  const owners = [element, ...(box ? [box] : []), ...element.querySelectorAll('[role=combobox], input')];
  const named = owners.flatMap((owner) =>
    `${owner.getAttribute('aria-controls') ?? ''} ${owner.getAttribute('aria-owns') ?? ''}`
      .split(/\s+/)
      .flatMap((id) => (owner.getRootNode() as Partial<Document>).getElementById?.(id) ?? []),
  );
  return [box ?? element, ...named];
}

/** An option's label, without the description under it, and whether a click would take it off again. */
export function optionState(option: Element): { label: string; chosen: boolean } {
  // biome-ignore lint/performance/useDomNodeTextContent: its lines are elements
  const [label = ''] = option instanceof HTMLElement ? option.innerText.trim().split('\n') : [];
  const isOneOfMany = closest(option, matching('[aria-multiselectable=true]')) !== undefined;
  const isTicked = option.matches('[aria-checked=true], .checked, :has(input[type=checkbox]:checked)');
  return { label: oneLine(label), chosen: isTicked || (isOneOfMany && option.ariaSelected === 'true') };
}

/** Turns a page of the list that an option is in, which may draw only the options in view. False at its end. */
export function scrollList(option: Element, toStart: boolean): boolean {
  const list = outwardFrom(option, 4).find(
    (at) => at.scrollHeight > at.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(at).overflowY),
  );
  const from = list?.scrollTop;
  list?.scrollTo({ top: toStart ? 0 : list.scrollTop + list.clientHeight, behavior: 'instant' });
  return list?.scrollTop !== from;
}

/** Closes what a press on the element has opened. Escape, or a press further away, might close a dialog around it too. */
export function dismiss(element: Element): void {
  const focused = focusedElement();
  if (focused instanceof HTMLElement && isWithin(focused, element)) focused.blur();
  const outside = closest(renderedParent(element), (at) => !looksLikeDropdown(at));
  for (const type of ['mousedown', 'mouseup'])
    outside?.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true }));
}

/** The checkbox, radio button or switch that the element is, labels, holds, or is the words beside. */
export function checkableOf(element: Element): HTMLElement | undefined {
  const around = element.matches(CONTROLS) ? [element] : outwardFrom(element, 1);
  for (const at of around) {
    const box = fieldIn(at, matching(CHECKABLES));
    if (box && (at === element || isWithin(element, box) || isBeside(box, element))) return box;
  }
  return undefined;
}

function isBeside(box: Element, words: Element): boolean {
  const [a, b] = [box.getBoundingClientRect(), words.getBoundingClientRect()];
  return a.top < b.bottom && b.top < a.bottom;
}

export function checkedState(box: Element): boolean | 'mixed' {
  if (box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type))
    return box.indeterminate && box.type === 'checkbox' ? 'mixed' : box.checked;
  const state = box.ariaChecked ?? box.ariaPressed;
  return state === 'mixed' ? state : state === 'true';
}
