// Icon fonts draw private-use characters; soft hyphens and zero-width spaces draw nothing.
const UNREADABLE = /[\p{Co}\u00ad\u200b\ufeff]/gu;
const CSS_STRING = /"((?:[^"\\]|\\.)*)"|url\("(?:[^"\\]|\\.)*"\)|counters?\([^)]*\)|(\/)/g;

export function oneLine(text: string): string {
  return text.replace(UNREADABLE, '').replace(/\s+/g, ' ').trim();
}

/** Keeps line breaks and the indentation after them. */
export function tidyLines(text: string): string {
  return text
    .replace(UNREADABLE, '')
    .replace(/(?<=\S)[^\S\n]+/g, ' ')
    .replace(/\n\s*\n/g, '\n')
    .replaceAll(' \n', '\n')
    .trim();
}

/** The words of a computed `content` value, and its alternative text if it has one. */
export function parseContent(content: string): { drawn: string; alternative?: string } {
  const sides = [''];
  for (const [, string, slash] of content.matchAll(CSS_STRING)) {
    if (slash) sides.push('');
    else if (string) sides[sides.length - 1] += unescapeCss(string);
  }
  return { drawn: sides[0] ?? '', alternative: sides[1] };
}

function unescapeCss(text: string): string {
  return text.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, hex?: string, character?: string) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (character ?? ''),
  );
}
