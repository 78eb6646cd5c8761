import { shadowRootOf } from '../flat-tree.js';
import { documentSheets, hostSelector, rulesOf, styleRulesIn } from './style-rules.js';

/** Past this many, matching the selectors costs more than asking for the style. */
const MAX_SELECTORS = 60;
const EVERY_ELEMENT = '*';

const selectorsBySheet = new WeakMap<CSSStyleSheet, { rules: number | undefined; selectors: string[] }>();
let hosts: string | undefined;

/** Call when the style sheets may have changed. */
export function forgetPseudoHosts(): void {
  hosts = undefined;
}

/** The style of a `::before` or `::after` that exists. */
export function pseudoStyle(element: Element, which: '::before' | '::after'): CSSStyleDeclaration | undefined {
  const style = getComputedStyle(element, which);
  const { content } = style;
  return content === 'none' || content === 'normal' || style.display === 'none' ? undefined : style;
}

/** Asking for the two styles is the most expensive part of reading an element, and most pages give content to few. */
export function mayHavePseudo(element: Element): boolean {
  hosts ??= hostsSelector();
  if (hosts === EVERY_ELEMENT || element.matches(hosts)) return true;
  // A shadow root's own sheets reach its elements, its host and what is slotted into it.
  const { parentElement } = element;
  return (
    element.getRootNode() !== document ||
    Boolean(shadowRootOf(element) ?? (parentElement && shadowRootOf(parentElement)))
  );
}

function hostsSelector(): string {
  const selectors = documentSheets().flatMap(selectorsOf);
  return selectors.length > MAX_SELECTORS || selectors.includes(EVERY_ELEMENT)
    ? EVERY_ELEMENT
    : `:is(${['q', ...selectors]})`;
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  const rules = rulesOf(sheet);
  let known = selectorsBySheet.get(sheet);
  if (!known || known.rules !== rules?.length) {
    const selectors: string[] = [];
    for (const rule of styleRulesIn(sheet)) {
      if (!rule || rule.style.content) selectors.push(rule ? hostSelector(rule) : EVERY_ELEMENT);
      if (!rule || selectors.length > MAX_SELECTORS) break;
    }
    known = { rules: rules?.length, selectors };
    selectorsBySheet.set(sheet, known);
  }
  return known.selectors;
}
