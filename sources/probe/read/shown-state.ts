// States that a page draws, and does not declare with ARIA's attributes for them.
import type { NodeFields } from '../../../model/tree.js';
import { focusedElement } from '../flat-tree.js';

/** `active`, `is-selected`, `tab--current`; not `inactive`, `not-selected` or a utility's `hover:active`. */
const stateClass = (words: string): RegExp =>
  new RegExp(`(?:^|\\s)(?:[\\w-]*[-_])?(?<!\\b(?:not?|non|un|in|has|focus)[-_])(?:${words})(?:\\s|$)`, 'i');
const CHOSEN = stateClass('active|selected|current|chosen');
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

function isChosen(element: Element): boolean {
  return CHOSEN.test(element.getAttribute('class') ?? '') || element.matches(CHOSEN_BY_DATA);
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
