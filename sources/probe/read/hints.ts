// What tells a control apart when its accessible name does not.
import { iconName } from './icon.js';
import { oneLine } from './text.js';

const TOOLTIP_ATTRIBUTE =
  /^(title|aria-description|data-(\w+-)?(original-title|title|tip|tooltip|(tooltip|tippy)-(content|text)))$/;
const DATE_ATTRIBUTES = ['aria-label', 'title', 'data-date', 'data-day'];
const MAX_TOOLTIP_CHARS = 80;
const MAX_DAY_DEPTH = 3;

/** The tooltip or else the icon of a control that has no words. */
export function hintedName(element: Element, popup?: Element): string {
  return tooltipOf(element) || iconName(element, popup);
}

/** Tooltip libraries keep the text in an attribute, on the control, its icon, or a wrapper that holds nothing else. */
export function tooltipOf(element: Element): string {
  const { parentElement: parent } = element;
  const isWrapper = parent?.childElementCount === 1 && !parent.textContent?.trim();
  const icon = element.childElementCount === 1 && !element.textContent?.trim() ? element.firstElementChild : null;
  for (const { name, value } of [element, icon, isWrapper ? parent : null].flatMap((it) => [
    ...(it?.attributes ?? []),
  ])) {
    const isWords = /\p{L}/u.test(value) && !/^(true|false)$|[<{]/.test(value) && value.length <= MAX_TOOLTIP_CHARS;
    if (isWords && TOOLTIP_ATTRIBUTE.test(name)) return oneLine(value);
  }
  return '';
}

/** For a calendar's day, which shows only its number, the date that it or its cell is marked with. */
export function fullDate(element: Element, words: string | undefined): string | undefined {
  if (!words || !/^[0-3]?\d$/.test(words)) return undefined;
  const day = new RegExp(`(?<!\\d)0?${Number(words)}(?!\\d)`);
  let at: Element | null = element;
  for (let depth = 0; at && depth < MAX_DAY_DEPTH && at.textContent?.trim() === words; depth++) {
    for (const attribute of DATE_ATTRIBUTES) {
      const date = at.getAttribute(attribute) ?? '';
      if (day.test(date) && /(?<!\d)(19|20)\d\d(?!\d)/.test(date)) return oneLine(date);
    }
    at = at.parentElement;
  }
  return undefined;
}
