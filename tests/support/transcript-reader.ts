// Reads page loads as a model would have to: from the printed text alone, with none of the product's code.

const outsideQuotes = (text: string) => text.replace(/"(?:[^"\\]|\\.)*"/g, (it) => '_'.repeat(it.length));

function find(lines: string[], handle: string) {
  if (handle === 'the top' || handle === 'the end') return handle === 'the top' ? 0 : lines.length - 1;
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

/**
 * `e4 "Old" → "New"` replaces a text, and `e4 → e9 …` or a lone `e4 …` all that follows that ref up to the next. Anything
 * else is a whole line.
 */
function changed(lines: string[], told: string): [at: number, line: string] {
  const edit = told.replace(/ (emptied|no longer( [a-z]+)+)$/, '');
  const refs = outsideQuotes(edit).match(/\b[et]\d+\b/g)!;
  const at = lines.findLastIndex(
    (line) => !line.startsWith('…') && refs.some((ref) => new RegExp(`\\b${ref}\\b`).test(outsideQuotes(line))),
  );
  const line = lines[at]!;
  const arrow = outsideQuotes(edit).indexOf(' → ');
  const [was, now] = arrow < 0 ? [refs[0], edit] : [edit.slice(0, arrow), edit.slice(arrow + 3)];
  if (arrow < 0 && (refs.length > 1 || !edit.startsWith(was))) return [at, edit];
  const text = was.match(/"(?:[^"\\]|\\.)*"/g)?.at(-1);
  if (text) return [at, line.replace(was, () => was.slice(0, -text.length) + now)];
  const { 0: part, index } = new RegExp(`\\b${was}\\b.*?(?=(?: [a-z]+s)?[ ,[]+[et]\\d+\\b|$)`).exec(
    outsideQuotes(line),
  )!;
  return [at, line.slice(0, index) + now + line.slice(index + part.length)];
}

function edited(earlier: string[], edits: string[]) {
  const lines: string[] = [];
  let next = 0;
  const changes = edits.filter((edit) => edit.startsWith('~ '));
  const current = [...earlier];
  for (const edit of changes) {
    const [at, line] = changed(current, edit.slice(2));
    current[at] = line;
  }
  const keepUpTo = (end: number) => lines.push(...current.slice(next, end));
  for (const edit of edits) {
    const rest = edit.slice(2).trim();
    if (/^[+ ] /.test(edit)) lines.push(rest);
    else if (edit.startsWith('- ')) {
      const [first, last] = span(earlier, rest);
      keepUpTo(first);
      next = last + 1;
    } else if (edit.startsWith('after ')) {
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
    let name = '';
    if (relation) lines = edited([...named(relation === 'before' ? address : relation.slice(3))], body);
    for (const line of relation ? [] : body.map((it) => it.trim())) {
      const [, given, words] = /^(?:as on (the last page|\S+)|likewise): (.*?)(?:, except)?$/.exec(line) ?? [];
      name = given ?? name;
      if (words) {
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
