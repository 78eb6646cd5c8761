type Rules = ArrayLike<CSSRule>;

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

/** A sheet's rules, through imports and conditions. `undefined` stands for rules that cannot be judged by a selector. */
export function styleRulesIn(sheet: CSSStyleSheet): (CSSStyleRule | undefined)[] {
  const found: (CSSStyleRule | undefined)[] = [];
  const collect = (rules: Rules | undefined): void => {
    if (!rules) return void found.push(undefined);
    // A framework has thousands, and an index is several times faster than the iterator.
    for (let index = 0, { length } = rules; index < length; index++) {
      const rule = rules[index];
      if (rule instanceof CSSStyleRule) {
        found.push(rule);
        if (rule.cssRules.length > 0) found.push(undefined);
      } else if (rule instanceof CSSImportRule) collect(rulesOf(rule.styleSheet));
      else if (rule instanceof CSSScopeRule) found.push(undefined);
      else if (rule instanceof CSSGroupingRule) collect(rule.cssRules);
    }
  };
  collect(rulesOf(sheet));
  return found;
}

/** The selector for the elements that a rule's `::before` or `::after` belongs to. */
export function hostSelector({ selectorText }: CSSStyleRule): string {
  return selectorText.replace(/(^|[\s>+~,])::(before|after)/g, '$1*').replace(/::(before|after)/g, '');
}
