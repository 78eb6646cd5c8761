// A dropdown is often one element, which holds both the face that is clicked and the list that opens.

const LISTS = '[role=menu], [role=listbox], [role=tree], [role=dialog]';
const ITEMS = '[role^=menuitem], [role=option]';

/** It has a list's role, but is the button that opens the list. */
export function opensOwnList(element: Element): boolean {
  const opens = element.hasAttribute('aria-expanded') || element.hasAttribute('aria-haspopup');
  if (!opens || !element.hasAttribute('tabindex')) return false;
  const popup = popupIn(element);
  const isFace = (node: Node): boolean =>
    node instanceof Element ? !node.matches(ITEMS) && !node.querySelector(ITEMS) : /\S/.test(node.textContent ?? '');
  return popup ? [...element.childNodes].some((node) => node !== popup && isFace(node)) : !element.querySelector(ITEMS);
}

/** The list that a control opens, if that is inside it. */
export function popupIn(element: Element): Element | undefined {
  if (!element.firstElementChild || !element.matches('[aria-expanded], [aria-haspopup]')) return undefined;
  const id = element.getAttribute('aria-controls');
  const popup =
    (id && element.querySelector(`#${CSS.escape(id)}`)) ||
    element.querySelector(LISTS) ||
    [...element.children].find((child) => child.querySelector(ITEMS));
  return popup ?? undefined;
}
