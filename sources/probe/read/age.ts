import { renderedParent } from '../flat-tree.js';

const UNIT_SECONDS = [1, 60, 3600, 86_400];
const MAX_NOW_SECONDS = 120;
/** Enough for a text in a shadow root's span. */
const MAX_LEVELS = 3;

/** Whether a node is, or lies in, an element that stands for a moment. */
export function showsMoment(node: Node): boolean {
  let at: Node | null | undefined = node instanceof ShadowRoot ? node.host : node;
  for (let level = 0; at && level <= MAX_LEVELS; level++, at = renderedParent(at))
    if (at instanceof Element && at.hasAttribute('datetime')) return true;
  return false;
}

/** The `datetime` of a line that says how long ago that was, by one number or as "now". A date or a time of day has none. */
export function datetimeOf(line: string, texts: readonly Text[]): string | undefined {
  const [figure, another] = line.match(/\d+/g) ?? [];
  if (another !== undefined || (figure === undefined && texts.length > 1)) return undefined;
  let at: Node | null | undefined = texts.find(({ data }) => data.includes(figure ?? ''));
  for (let level = 0; at && level < MAX_LEVELS; level++) {
    at = renderedParent(at);
    const datetime = at instanceof Element && at.getAttribute('datetime');
    if (!datetime) continue;
    const age = (Date.now() - Date.parse(datetime)) / 1000;
    if (figure === undefined) return Math.abs(age) < MAX_NOW_SECONDS ? datetime : undefined;
    return UNIT_SECONDS.some((unit) => age > unit / 2 && Math.abs(age / unit - Number(figure)) < 2)
      ? datetime
      : undefined;
  }
  return undefined;
}
