const FILLERS = new Set('a an and at by for from in into is it its my of on the then this that to with'.split(' '));
/** A quotation, which is never split, or a break between two things to do. */
const BREAK = /("[^"]*"|“[^”]*”)|[,;.!](?:\s+|$)|\s+(?:and|then)\s+|\n/gi;

/** The words that carry meaning, in lower case and without a plural's s. */
export function wordsIn(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=...)s$/, '')));
}

/** From 0 to 1: how much of `name` the clause says. One shared word of one counts for less than two of two. */
export function overlap(name: string, clause: string): number {
  const [own, said] = [wordsIn(name), wordsIn(clause)];
  return [...own].filter((word) => said.has(word)).length / (own.size + 1);
}

/** A goal as the things to do, in order. */
export function clausesOf(goal: string): string[] {
  return goal
    .replace(BREAK, (_break, quotation?: string) => quotation ?? '\0')
    .split('\0')
    .map((clause) => clause.trim().replace(/^(?:and |then )+/i, ''))
    .filter((clause) => wordsIn(clause).size > 0);
}

/** The clauses still to do. Each past action uses up those as far as the one that it fits best, or else the next one. */
export function clausesLeft(clauses: readonly string[], done: readonly string[]): string[] {
  let next = 0;
  for (const action of done) {
    // The clause before is in the running too, since one clause can take several actions.
    const from = Math.max(0, next - 1);
    const fits = clauses.slice(from, next + 2).map((clause) => overlap(action, clause));
    const best = Math.max(0, ...fits);
    if (best > 0) next = fits[next - from] === best ? next + 1 : from + fits.indexOf(best) + 1;
  }
  return clauses.slice(next);
}
