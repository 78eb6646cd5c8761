const marked = new WeakSet<object>();

/**
 * Marks an operator that gives exactly one value for each that it takes, unless it fails. Counting then tells when it
 * is at rest, with no need to follow its promises.
 */
export function oneForOne<Operator extends object>(operator: Operator): Operator {
  marked.add(operator);
  return operator;
}

export function isOneForOne(operator: object): boolean {
  return marked.has(operator);
}

const immediate = new WeakSet<object>();

/** Marks an operator that gives whatever it makes of a value before it returns, and so is always at rest. */
export function synchronous<Operator extends object>(operator: Operator): Operator {
  immediate.add(operator);
  return operator;
}

export function isSynchronous(operator: object): boolean {
  return immediate.has(operator);
}
