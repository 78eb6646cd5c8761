import { distance } from 'fastest-levenshtein';

/** Without letter case and separators: `Double-Click` and `double_click` are one word. */
export function plainSpelling(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, '');
}

/** The choice that `word` is probably a misspelling of. */
export function likelyMeant(word: string, choices: readonly string[]): string | undefined {
  const written = plainSpelling(word);
  const letters = (text: string): string => [...text].sort().join('');
  const near = choices.flatMap((choice) => {
    const wanted = plainSpelling(choice);
    const edits = distance(written, wanted);
    // In a short word, one edit gives a different word as often as a typo.
    const allowed = Math.min(2, Math.floor(wanted.length / 4));
    return edits <= allowed || (edits === 2 && letters(written) === letters(wanted)) ? { choice, edits } : [];
  });
  return near.sort((a, b) => a.edits - b.edits)[0]?.choice;
}

/** `did you mean "x"?`, or else all the choices. */
export function hintFor(word: string, choices: readonly string[]): string {
  const meant = likelyMeant(word, choices);
  return meant ? `did you mean "${meant}"?` : `expected one of ${choices.join(', ')}`;
}
