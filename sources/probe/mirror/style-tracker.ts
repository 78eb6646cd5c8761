import { firstCompoundOf, selectorsIn } from '../read/selectors.js';
import {
  documentSheets,
  hostSelector,
  MAX_COMPARED_RULES,
  rulesOf,
  type StyleRule,
  styleRulesIn,
} from '../read/style-rules.js';
import { prefersDark } from '../screen/display.js';

/** Selectors that let a change in one place show or hide something in another, with no mutation there. */
const NON_LOCAL_SELECTOR = /:has\(|[~+]|:(checked|target|valid|invalid|placeholder-shown|focus-within)/;
const SHOWING_PROPERTIES = ['display', 'visibility', 'opacity', 'content', 'max-height', 'height', 'transform'];
/** Those that follow a state, which are few enough to be watched for colours too. */
const STATE_SELECTOR = /:(has|checked|target|valid|invalid)\b/;
const COLOUR_PROPERTIES = ['color', 'background-color', 'background', 'border-color'];

/** Finds what style sheets have changed, which no observer reports. */
export class StyleTracker {
  #signature: string | undefined;
  /** The far-reaching selectors, by their first compound. */
  #selectors = new Map<string, string[]>();
  #matched = new Set<Element>();

  /** `sheets` says that a sheet or a rule has changed; `elements` began or ceased to match a far-reaching rule. */
  check(): { sheets: boolean; elements: Element[] } {
    const sheets = documentSheets();
    const signature = `${innerWidth}x${innerHeight} ${devicePixelRatio} ${prefersDark()}${sheets.map(signatureOf).join()}`;
    const first = this.#signature === undefined;
    const changed = signature !== this.#signature;
    if (changed) this.#selectors = Map.groupBy(new Set(sheets.flatMap(nonLocalSelectors)), firstCompoundOf);
    this.#signature = signature;
    const before = this.#matched;
    this.#matched = this.#matches();
    return { sheets: changed && !first, elements: first ? [] : [...this.#matched.symmetricDifference(before)] };
  }

  /** `:checked ~ nav span` walks up from every span in the page, and is seldom worth asking: little is checked. */
  #matches(): Set<Element> {
    const live = [...this.#selectors].flatMap(([first, selectors]) => (mayMatch(first) ? selectors : []));
    return new Set(live.length > 0 ? document.querySelectorAll(`:is(${live})`) : []);
  }
}

function mayMatch(compound: string): boolean {
  try {
    return document.querySelector(compound) !== null;
  } catch {
    // A nested or namespaced selector does not stand by itself.
    return true;
  }
}

function signatureOf(sheet: CSSStyleSheet): string {
  const rules = rulesOf(sheet) ?? [];
  const text = rules.length <= MAX_COMPARED_RULES ? Array.from(rules, ({ cssText }) => cssText).join('') : rules.length;
  return `${sheet.href}${sheet.disabled}${sheet.media.mediaText}${text}`;
}

function nonLocalSelectors(sheet: CSSStyleSheet): string[] {
  const matters = ({ selector, rule }: StyleRule): boolean =>
    (NON_LOCAL_SELECTOR.test(selector) && SHOWING_PROPERTIES.some((name) => rule.style.getPropertyValue(name))) ||
    (STATE_SELECTOR.test(selector) && COLOUR_PROPERTIES.some((name) => rule.style.getPropertyValue(name)));
  return styleRulesIn(sheet)
    .flatMap((rule) => (rule && matters(rule) ? selectorsIn(hostSelector(rule)) : []))
    .filter((selector) => NON_LOCAL_SELECTOR.test(selector));
}
