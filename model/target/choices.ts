// `Save|Create`: the names that something may have, from one who has not seen it yet.
import type { Description } from './syntax.js';

const MAX_CHOICES = 12;

/** None, unless the text has a bar that is no separator in a page's own words, as that of "Home | Shop" is. */
export function choicesIn(text: string): string[] {
  const choices = text.split(/(?<=[^\s|])\|(?=[^\s|])/).map((it) => it.replace(/^"(.+)"$/s, '$1'));
  return choices.length > 1 ? choices.slice(0, MAX_CHOICES) : [];
}

/** A description for each name that a target offers. They share its scope. A job's data offers none. */
export function descriptionsOffered(readings: readonly Description[]): Description[] {
  // A bar in a quoted scope parts the scope's names, and not the target's.
  const scoped = readings.filter(({ scopes, isWhole }) => scopes?.length && !isWhole);
  const offering = (scoped.length > 0 ? scoped : readings).filter(({ name = '' }) => choicesIn(name).length > 0);
  const reading = offering.find(({ scopes }) => scopes?.length) ?? offering[0];
  if (!reading || reading.ref || reading.needs === 'letters') return [];
  return choicesIn(reading.name ?? '').map((name) => ({ ...reading, name, isWhole: false }));
}
