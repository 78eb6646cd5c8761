/** Predicates under the words that `bd-flow explain` prints for them, in the order in which they are tried. */
export type Rules<Args extends unknown[]> = Record<string, (...args: Args) => boolean>;

/** The name of the first rule that applies. */
export function firstRule<Args extends unknown[]>(rules: Rules<Args>, ...args: Args): string | undefined {
  for (const name in rules) if (rules[name]?.(...args)) return name;
  return undefined;
}
