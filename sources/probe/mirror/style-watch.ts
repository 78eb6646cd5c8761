/** Selectors that let a change in one place show or hide something in another, with no mutation there. */
const REACHES_AFAR = /:has\(|[~+]|:(checked|target|valid|invalid|placeholder-shown|focus-within)/;
const SHOWING_PROPERTIES = ['display', 'visibility', 'opacity', 'content', 'max-height', 'height', 'transform'];
/** Up to this many rules in a sheet, an edit to one of them is noticed too. */
const MOST_RULES_COMPARED = 100;

/** Finds what style sheets have changed, which no observer reports. */
export class StyleWatch {
  #signature: string | undefined;
  #selector = '';
  #matched = new Set<Element>();

  /** `sheets` says that a sheet or a rule has changed; `elements` began or ceased to match a far-reaching rule. */
  check(): { sheets: boolean; elements: Element[] } {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    const signature = `${innerWidth}x${innerHeight}${sheets.map(signatureOf).join()}`;
    const first = this.#signature === undefined;
    const changed = signature !== this.#signature;
    if (changed) this.#selector = sheets.flatMap((sheet) => farSelectors(rulesOf(sheet))).join();
    this.#signature = signature;
    const before = this.#matched;
    this.#matched = new Set(this.#selector ? document.querySelectorAll(`:is(${this.#selector})`) : []);
    return { sheets: changed && !first, elements: first ? [] : [...this.#matched.symmetricDifference(before)] };
  }
}

function rulesOf(sheet: CSSStyleSheet | null): Iterable<CSSRule> & { length: number } {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    // Another origin's sheet cannot be read, and so cannot be edited either.
    return [];
  }
}

function signatureOf(sheet: CSSStyleSheet): string {
  const rules = rulesOf(sheet);
  const text =
    rules.length <= MOST_RULES_COMPARED ? Array.from(rules, ({ cssText }) => cssText).join('') : rules.length;
  return `${sheet.href}${sheet.disabled}${sheet.media.mediaText}${text}`;
}

function farSelectors(rules: Iterable<CSSRule>): string[] {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return farSelectors(rulesOf(rule.styleSheet));
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? farSelectors(rule.cssRules) : [];
    const matters =
      REACHES_AFAR.test(rule.selectorText) && SHOWING_PROPERTIES.some((name) => rule.style.getPropertyValue(name));
    return matters ? [rule.selectorText.replace(/::(before|after)/g, '')] : [];
  });
}
