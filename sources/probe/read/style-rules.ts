type Rules = Iterable<CSSRule> & { length: number };

export function documentSheets(): CSSStyleSheet[] {
  return [...document.styleSheets, ...document.adoptedStyleSheets];
}

/** Nothing for another origin's sheet, which can be neither read nor edited. */
export function rulesOf(sheet: CSSStyleSheet | null): Rules | undefined {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    return undefined;
  }
}

/** Every style rule, through imports and conditions. `undefined` stands for rules that cannot be judged by a selector. */
export function* styleRulesIn(rules: Rules | undefined): Generator<CSSStyleRule | undefined> {
  if (!rules) yield undefined;
  for (const rule of rules ?? []) {
    if (rule instanceof CSSImportRule) yield* styleRulesIn(rulesOf(rule.styleSheet));
    else if (rule instanceof CSSStyleRule) yield* rule.cssRules.length > 0 ? [rule, undefined] : [rule];
    else if (rule instanceof CSSScopeRule) yield undefined;
    else if (rule instanceof CSSGroupingRule) yield* styleRulesIn(rule.cssRules);
  }
}

/** The selector for the elements that a rule's `::before` or `::after` belongs to. */
export function hostSelector({ selectorText }: CSSStyleRule): string {
  return selectorText.replace(/(^|[\s>+~,])::(before|after)/g, '$1*').replace(/::(before|after)/g, '');
}
