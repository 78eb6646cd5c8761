import { shadowRootOf } from '../flat-tree.js';
import { requiredClassOf, selectorsIn } from './selectors.js';
import { documentSheets, hostSelector, rulesOf, styleRulesIn } from './style-rules.js';

/** Past this many, matching the selectors costs more than asking for the style. */
const MAX_SELECTORS = 60;
const EVERY_ELEMENT = '*';
const GENERATED = /::(?:before|after)/;

/** The selectors of the elements that are given content. An icon font has thousands, so they are filed by class. */
interface Hosts {
  sheets: string[][];
  byClass: Map<string, string>;
  others: string;
}

const selectorsBySheet = new WeakMap<CSSStyleSheet, { rules: number | undefined; selectors: string[] }>();
let hosts: Hosts | undefined;
let isCurrent = false;

/** Call when the style sheets may have changed. */
export function forgetPseudoHosts(): void {
  isCurrent = false;
}

/** The style of a `::before` or `::after` that exists. */
export function pseudoStyle(element: Element, which: '::before' | '::after'): CSSStyleDeclaration | undefined {
  const style = getComputedStyle(element, which);
  const { content } = style;
  return content === 'none' || content === 'normal' || style.display === 'none' ? undefined : style;
}

/** Asking for the two styles is the most expensive part of reading an element, and most pages give content to few. */
export function mayHavePseudo(element: Element): boolean {
  if (isHost(element)) return true;
  // A shadow root's own sheets reach its elements, its host and what is slotted into it.
  const { parentElement } = element;
  return (
    element.getRootNode() !== document ||
    Boolean(shadowRootOf(element) ?? (parentElement && shadowRootOf(parentElement)))
  );
}

function isHost(element: Element): boolean {
  if (!isCurrent) {
    const sheets = documentSheets().map(hostsIn);
    if (sheets.length !== hosts?.sheets.length || sheets.some((it, at) => it !== hosts?.sheets[at]))
      hosts = indexOf(sheets);
    isCurrent = true;
  }
  if (!hosts || hosts.others === EVERY_ELEMENT || element.matches(hosts.others)) return true;
  const { byClass } = hosts;
  const classes = byClass.size > 0 ? element.getAttribute('class') : null;
  for (const name of classes?.toLowerCase().split(/\s+/) ?? []) {
    const selector = byClass.get(name);
    if (selector && element.matches(selector)) return true;
  }
  return false;
}

function indexOf(sheets: string[][]): Hosts {
  const all = new Set(['q', ...sheets.flat()]);
  // In quirks mode a class matches in any case.
  const groups = Map.groupBy(all, (it) => (all.size > MAX_SELECTORS && requiredClassOf(it)?.toLowerCase()) || '');
  const others = groups.get('') ?? [];
  groups.delete('');
  return {
    sheets,
    byClass: new Map(Array.from(groups, ([name, selectors]) => [name, `:is(${selectors})`])),
    others: others.length > MAX_SELECTORS || others.includes(EVERY_ELEMENT) ? EVERY_ELEMENT : `:is(${others})`,
  };
}

function hostsIn(sheet: CSSStyleSheet): string[] {
  const rules = rulesOf(sheet)?.length;
  let known = selectorsBySheet.get(sheet);
  if (!known || known.rules !== rules) {
    const selectors = styleRulesIn(sheet).flatMap((it) => {
      if (!it) return EVERY_ELEMENT;
      return GENERATED.test(it.selector) && it.rule.style.content ? selectorsIn(hostSelector(it)) : [];
    });
    known = { rules, selectors };
    selectorsBySheet.set(sheet, known);
  }
  return known.selectors;
}
