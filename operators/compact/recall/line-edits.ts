import { isSameLine, type Line, QUOTED, refsIn } from './lines.js';

/** What stands between one ref's part of a line and the next ref, such as the role that the next ones share. */
const SEPARATOR = /(?: [a-z]+s)?[ ,[]+$/;

/** Whether two lines are one line, which may have changed: they have at least half of their refs in common. */
export function isVariant(old: Line, line: Line): boolean {
  if (old.isPartial) return false;
  if (isSameLine(old, line)) return true;
  // A lone ref would read as an edit of its own part.
  if (
    line.refs.length === 1 &&
    (old.refs.length > 1 || line.text.indexOf(line.refs[0] as string) !== old.text.indexOf(line.refs[0] as string))
  )
    return false;
  const shared = line.refs.filter((ref) => old.refs.includes(ref)).length;
  return shared > 0 && 2 * shared >= Math.max(old.refs.length, line.refs.length);
}

/** How a line has changed: the part of each ref that differs, or else the whole line as it now reads. */
export function editsOf(old: Line, line: Line): string[] {
  const [was, now] = [partsOf(old.text), partsOf(line.text)];
  const whole = `~ ${line.text}`;
  if (was.frame !== now.frame) return [whole];
  const edits = now.parts.flatMap((part, at) =>
    part === was.parts[at] ? [] : `~ ${editOf(was.parts[at] ?? '', part)}`,
  );
  return edits.length === 1 || edits.join().length < 1.2 * whole.length ? edits : [whole];
}

/** A line cut before each ref. The frame is what is left without the parts. */
function partsOf(text: string): { parts: string[]; frame: string } {
  const starts = refsIn(text).map(({ index }) => index);
  const pieces = starts.map((start, at) => text.slice(start, starts[at + 1]));
  const parts = pieces.map((piece, at) => (at < pieces.length - 1 ? piece.replace(SEPARATOR, '') : piece));
  return {
    parts,
    frame: JSON.stringify([text.slice(0, starts[0]), pieces.map((it, at) => it.slice(parts[at]?.length))]),
  };
}

function editOf(was: string, now: string): string {
  const [oldRef, newRef] = [was, now].map((part) => refsIn(part)[0]?.[0]);
  if (oldRef !== newRef) return `${oldRef} → ${now}`;
  // What has only been dropped would otherwise be left for the reader to find.
  const dropped = was.startsWith(now) ? was.slice(now.length) : '';
  if (/^( [a-z]+)+$/.test(dropped)) return `${now} no longer${dropped}`;
  if (dropped.replace(QUOTED, '') === '=') return `${now} emptied`;
  const news = now.match(QUOTED) ?? [];
  const replaced = [...was.matchAll(QUOTED)].flatMap(({ 0: text, index }, at) =>
    text === news[at] ? [] : `${was.slice(0, index)}${text} → ${news[at]}`,
  );
  const [only, second] = replaced;
  return only && !second && was.replace(QUOTED, '') === now.replace(QUOTED, '') ? only : now;
}
