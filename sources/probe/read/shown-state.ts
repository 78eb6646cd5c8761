// States that a page draws, and does not declare with ARIA's attributes for them.
import type { NodeFields } from '../../../model/tree.js';
import { focusedElement } from '../flat-tree.js';
import { selectorsIn } from './selectors.js';
import { documentSheets, hostSelector, rulesOf, styleRulesIn } from './style-rules.js';

/** `active`, `is-selected`, `tab--current`; not `inactive`, `not-selected` or a utility's `hover:active`. */
const stateClass = (words: string): RegExp =>
  new RegExp(`(?:^|\\s)(?:[\\w-]*[-_])?(?<!\\b(?:not?|non|un|in|has|focus)[-_])(?:${words})(?:\\s|$)`, 'i');
const CHOSEN_WORDS = 'active|selected|current|chosen';
const CHOSEN = stateClass(CHOSEN_WORDS);
const CHOSEN_SELECTOR = new RegExp(`\\.[\\w-]*(?:${CHOSEN_WORDS})(?![\\w-])`, 'i');
const LOOKS = ['color', 'backgroundColor', 'fontWeight', 'borderColor', 'boxShadow', 'textDecorationLine'] as const;
const CHECKED = stateClass('checked');
const HIGHLIGHTED = stateClass('highlighted|focused');
const CHOSEN_BY_DATA =
  '[data-state=active], [data-state=on], :is([data-selected], [data-active]):is([data-selected=""], [data-selected=true], [data-active=""], [data-active=true])';
const DECLARED = '[aria-selected], [aria-current], [aria-checked], [aria-pressed], [aria-expanded]';
const TICK_CLASS = /(?:^|[\s_-])(?:check|checkmark|tick)(?:-?(?:icon|lg|small))?(?:\s|$)/i;
const TICKS = ':is(svg, i, span:empty):is([class*=check i], [class*=tick i])';
const ITEM_ROLES = new Set(['option', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'treeitem']);

/** Controls that have been seen keeping a place for a tick. */
const tickable = new WeakSet<Element>();
const selectorsBySheet = new WeakMap<CSSStyleSheet, { rules: number | undefined; selectors: string[] }>();

/** For a control that is no form field. */
export function addShownStates(element: Element, fields: NodeFields): void {
  const classes = element.getAttribute('class') ?? '';
  const isItem = ITEM_ROLES.has(fields.role);
  if (
    isActiveDescendant(element) ||
    (isItem && (HIGHLIGHTED.test(classes) || element.hasAttribute('data-highlighted')))
  )
    fields.highlighted = true;
  if (element.matches(DECLARED)) return;
  if (isTicked(element, fields.role) || (fields.role !== 'link' && CHECKED.test(classes))) fields.checked = true;
  else if ([element, ...wrapperOf(element)].some(isChosen)) fields.selected = true;
}

function isActiveDescendant({ id }: Element): boolean {
  return id !== '' && focusedElement()?.getAttribute('aria-activedescendant') === id;
}

/** A class may as well tell of the record, such as an active account. It is a choice only if it changes the look. */
function isChosen(element: Element): boolean {
  if (element.matches(CHOSEN_BY_DATA)) return true;
  return hasChosenClass(element) && (isStyledAsChosen(element) || standsOut(element));
}

function hasChosenClass(element: Element): boolean {
  return CHOSEN.test(element.getAttribute('class') ?? '');
}

/** Whether a rule for one of its classes of choice applies to it, or to something in it. */
function isStyledAsChosen(element: Element): boolean {
  const root = element.getRootNode();
  const sheets = root instanceof ShadowRoot ? [...root.styleSheets, ...root.adoptedStyleSheets] : documentSheets();
  const classes = [...element.classList].filter((name) => CHOSEN.test(name));
  const own = sheets.flatMap(chosenSelectorsOf).filter((it) => classes.some((name) => it.includes(`.${name}`)));
  // `:is` forgives a selector that it does not know.
  return own.length > 0 && (element.matches(`:is(${own})`) || element.querySelector(`:is(${own})`) !== null);
}

function chosenSelectorsOf(sheet: CSSStyleSheet): string[] {
  const rules = rulesOf(sheet)?.length;
  let known = selectorsBySheet.get(sheet);
  if (!known || known.rules !== rules) {
    const selectors = styleRulesIn(sheet)
      .flatMap((rule) => (rule && CHOSEN_SELECTOR.test(rule.selector) ? selectorsIn(hostSelector(rule)) : []))
      .filter((selector) => CHOSEN_SELECTOR.test(selector));
    known = { rules, selectors };
    selectorsBySheet.set(sheet, known);
  }
  return known.selectors;
}

/** For styles that cannot be read, as another origin's: it looks unlike a neighbour that has no such class. */
function standsOut(element: Element): boolean {
  const looksOf = (it: Element): string =>
    [it, it.firstElementChild ?? it]
      .map((part) => getComputedStyle(part))
      .flatMap((style) => LOOKS.map((key) => style[key]))
      .join();
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && !hasChosenClass(other) && looksOf(other) !== looksOf(element),
  );
}

/** A tab or a day is often marked on the item or cell that holds its link. */
function wrapperOf({ parentElement: parent }: Element): Element[] {
  return parent?.childElementCount === 1 && parent.matches('li, td') ? [parent] : [];
}

/** A tick may be only an ornament, as on "Approve". It is a state on an option, or where it comes and goes. */
function isTicked(element: Element, role: string): boolean {
  const tick = tickIn(element);
  if (!tick) return false;
  if (!isDrawn(tick)) {
    // In a closed dialog nothing is drawn, ornaments included.
    if (isDrawn(element)) tickable.add(element);
    return false;
  }
  if (role === 'option' || tickable.has(element) || CHECKED.test(element.getAttribute('class') ?? '')) return true;
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    const other = sibling?.localName === element.localName ? tickIn(sibling) : undefined;
    return (
      other !== undefined &&
      ((!isDrawn(other) && isDrawn(sibling as Element)) || CHECKED.test(sibling?.getAttribute('class') ?? ''))
    );
  });
}

function tickIn(element: Element): Element | undefined {
  if (!element.firstElementChild) return undefined;
  return [...element.querySelectorAll(TICKS)].find((icon) => TICK_CLASS.test(icon.getAttribute('class') ?? ''));
}

function isDrawn(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}
