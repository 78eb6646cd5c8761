// Reads page loads as a model would have to: from the printed text alone, with none of the product's code.

const outsideQuotes = (text: string) => text.replace(/"(?:[^"\\]|\\.)*"/g, (it) => '_'.repeat(it.length));
const firstRef = (line: string) => /\b[et]\d+\b/.exec(outsideQuotes(line))?.[0];

function find(lines: string[], handle: string) {
  const [, start, number = '1'] = /^(.*?)(?: \(no\. (\d+)\))?(?: …)?$/.exec(handle)!;
  const ref = /^[et]\d+\b/.exec(start!)?.[0];
  const holds = (line: string) =>
    ref
      ? new RegExp(`\\b${ref}\\b`).test(outsideQuotes(line)) && !line.startsWith('…')
      : line.startsWith(start!.replace(/…"$/, ''));
  const places = [...lines.keys()].filter((at) => holds(lines[at]!));
  const place = places[Number(number) - 1];
  if (place === undefined) throw new Error(`"${handle}" points at nothing`);
  return place;
}

function span(lines: string[], words: string) {
  const middle = outsideQuotes(words).indexOf(' to ');
  if (middle < 0) return [find(lines, words), find(lines, words)] as const;
  return [find(lines, words.slice(0, middle)), find(lines, words.slice(middle + 4))] as const;
}

/** `e4 "Old" → "New"` replaces a text in the line with that ref. Anything else is the whole line. */
function changed(lines: string[], edit: string): [at: number, line: string] {
  const at = find(lines, firstRef(edit)!);
  const arrow = outsideQuotes(edit).indexOf(' → ');
  if (arrow < 0) return [at, edit];
  const [was, now] = [edit.slice(0, arrow), edit.slice(arrow + 3)];
  const context = was.slice(0, was.length - was.match(/"(?:[^"\\]|\\.)*"/g)!.at(-1)!.length);
  return [at, lines[at]!.replace(was, () => context + now)];
}

function edited(earlier: string[], edits: string[]) {
  const lines: string[] = [];
  let next = 0;
  const keepUpTo = (end: number) => lines.push(...earlier.slice(next, end));
  for (const edit of edits) {
    const rest = edit.slice(2).trim();
    if (/^[+ ] /.test(edit)) lines.push(rest);
    else if (edit.startsWith('- ')) {
      const [first, last] = span(earlier, rest);
      keepUpTo(first);
      next = last + 1;
    } else if (edit.startsWith('~ ')) {
      const [at, line] = changed(earlier, rest);
      earlier[at] = line;
      keepUpTo(at + 1);
      next = at + 1;
    } else if (edit !== 'at the top:') {
      const end = find(earlier, edit.slice('after '.length, -1)) + 1;
      keepUpTo(end);
      next = end;
    }
  }
  keepUpTo(earlier.length);
  return lines;
}

export class TranscriptReader {
  /** By address. */
  readonly #pages = new Map<string, string[]>();
  #address = '';

  /** The lines of the page, without their indents. */
  read(text: string) {
    const [heading, ...body] = text.split('\n');
    const [, where, relation] = /^page (?:".*" )?(\S+?)(?: \(.*\))?(?:: as (before|on .*?)(?:, except)?)?$/.exec(
      heading!,
    )!;
    const address = new URL(where!, this.#address || undefined).href;
    const named = (name: string) => {
      const page = this.#pages.get(name === 'the last page' ? this.#address : new URL(name, address).href);
      if (!page) throw new Error(`${name} was never shown`);
      return page;
    };
    let lines: string[] = [];
    if (relation) lines = edited([...named(relation === 'before' ? address : relation.slice(3))], body);
    for (const line of relation ? [] : body.map((it) => it.trim())) {
      const [, name, words] = /^as on (the last page|\S+): (.*?)(?:, except)?$/.exec(line) ?? [];
      if (name) {
        const [first, last] = span(named(name), words!);
        lines.push(...named(name).slice(first, last + 1));
      } else if (line.startsWith('~ ')) {
        const [at, now] = changed(lines, line.slice(2));
        lines[at] = now;
      } else lines.push(line);
    }
    this.#pages.set(address, lines);
    this.#address = address;
    return lines;
  }
}
