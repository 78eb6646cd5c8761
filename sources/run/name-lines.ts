/** A name of more words than this is only recognised when it is the whole line. */
const MAX_NAME_WORDS = 12;

const collapsed = (text: string): string => text.trim().replace(/\s+/g, ' ');

/**
 * The lines of a page's text, without those that consist only of controls' names, which would report one change
 * twice. Each name excuses one mention, and a line that says anything more is kept whole.
 */
export function withoutNameLines(lines: readonly string[], names: readonly string[]): string[] {
  const unused = new Map<string, number>();
  const count = (name: string, by: number): unknown => unused.set(name, (unused.get(name) ?? 0) + by);
  for (const name of names) count(collapsed(name), 1);

  return lines.map(collapsed).filter((line) => {
    const words = line ? line.split(' ') : [];
    const used: string[] = [];
    while (words.length > 0) {
      const name = takeLeadingName(words, unused);
      if (name === undefined) {
        for (const other of used) count(other, 1);
        return true;
      }
      used.push(name);
      count(name, -1);
    }
    return false;
  });
}

function takeLeadingName(words: string[], unused: ReadonlyMap<string, number>): string | undefined {
  for (let length = words.length; length > 0; length = Math.min(length - 1, MAX_NAME_WORDS)) {
    if (unused.get(words.slice(0, length).join(' '))) return words.splice(0, length).join(' ');
  }
  return undefined;
}
