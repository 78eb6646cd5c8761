type Rules = ArrayLike<CSSRule>;

export interface StyleRule {
  rule: CSSStyleRule;
  selector: string;
}

/** In a sheet of more rules than this, only a change in their number is noticed. */
export const MAX_COMPARED_RULES = 100;

const walked = new WeakMap<CSSStyleSheet, { count: number; found: (StyleRule | undefined)[] }>();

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
export function styleRulesIn(sheet: CSSStyleSheet): readonly (StyleRule | undefined)[] {
  const count = rulesOf(sheet)?.length ?? 0;
  const known = walked.get(sheet);
  if (known?.count === count) return known.found;
  const found: (StyleRule | undefined)[] = [];
  let hasImports = false;
  const collect = (rules: Rules | undefined): void => {
    if (!rules) return void found.push(undefined);
    // A framework has thousands, and an index is several times faster than the iterator.
    for (let index = 0, { length } = rules; index < length; index++) {
      const rule = rules[index];
      if (rule instanceof CSSStyleRule) {
        found.push({ rule, selector: rule.selectorText });
        if (rule.cssRules.length > 0) found.push(undefined);
      } else if (rule instanceof CSSImportRule) {
        hasImports = true;
        collect(rulesOf(rule.styleSheet));
      } else if (rule instanceof CSSScopeRule) found.push(undefined);
      else if (rule instanceof CSSGroupingRule) collect(rule.cssRules);
    }
  };
  collect(rulesOf(sheet));
  // What is imported may have yet to load.
  if (count > MAX_COMPARED_RULES && !hasImports) walked.set(sheet, { count, found });
  else walked.delete(sheet);
  return found;
}

/** The selector for the elements that a rule's `::before` or `::after` belongs to. */
export function hostSelector({ selector }: StyleRule): string {
  return selector.replace(/(^|[\s>+~,])::(before|after)/g, '$1*').replace(/::(before|after)/g, '');
}
