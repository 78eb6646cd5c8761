const LITERALS = /\\[\da-f]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"/gi;
const INNERMOST_BRACKETS = /\([^()[\]]*\)|\[[^()[\]]*\]/g;

/** The selectors of a comma-separated list, as the browser writes it. */
export function selectorsIn(list: string): string[] {
  let start = 0;
  return topLevelOf(list)
    .split(',')
    .map(({ length }) => {
      const selector = list.slice(start, start + length);
      start += length + 1;
      return selector.trim();
    });
}

/** What stands before the first combinator. Unless something matches this, nothing matches the selector. */
export function firstCompoundOf(selector: string): string {
  const end = topLevelOf(selector).search(/[\s>+~]/);
  return end < 0 ? selector : selector.slice(0, end);
}

/** A class that whatever matches the selector must have, if there is one that is plainly written. */
export function requiredClassOf(selector: string): string | undefined {
  const topLevel = topLevelOf(selector);
  const start = topLevel.search(/[^\s>+~]*$/);
  const name = /\.[\w-]+(?=$|[.#:])/.exec(topLevel.slice(start));
  // Brackets and escapes are blanked out with a character that names have too.
  return name && selector.startsWith(name[0], start + name.index) ? name[0].slice(1) : undefined;
}

/** The same text with its strings, escapes and brackets blanked out. */
function topLevelOf(selector: string): string {
  const blank = ({ length }: string): string => '_'.repeat(length);
  let text = selector.replace(LITERALS, blank);
  for (let earlier = ''; text !== earlier; ) [earlier, text] = [text, text.replace(INNERMOST_BRACKETS, blank)];
  return text;
}
