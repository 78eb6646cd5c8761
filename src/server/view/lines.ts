import { ELEMENT_REF_PATTERN } from '../../../model/ref.js';
import { quoted } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';

const PRINTED_REF = new RegExp(String.raw`\b${ELEMENT_REF_PATTERN}\b`, 'g');
const QUOTE = /"(?:[^"\\]|\\.)*"/g;
const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

/** A line of an observation. What looks like a ref inside page text is not among its `refs`. */
export interface Line {
  index: number;
  text: string;
  indent: number;
  /** The first character of the line that it is nested in, or else its own. */
  sign: string;
  refs: string[];
  quotes: string[];
}

export function parseLines(observation: string, firstIndex = 0): Line[] {
  let sign = '';
  return observation.split('\n').map((text, at) => {
    const indent = text.length - text.trimStart().length;
    if (indent === 0) sign = text.charAt(0);
    const refs = text.replace(QUOTE, '').match(PRINTED_REF) ?? [];
    return { index: firstIndex + at, text, indent, sign, refs, quotes: text.match(QUOTE) ?? [] };
  });
}

/** The lines that name one of the nodes or quote its words. Those with the change's own sign win. */
export function linesAbout(nodes: TreeNode[], lines: Line[], change: keyof typeof SIGNS): Line[] {
  const refs = new Set(nodes.map(({ ref }) => ref));
  const words = nodes.flatMap(({ name }) => (name ? quoted(name) : []));
  const naming = lines.filter((line) => line.refs.some((ref) => refs.has(ref)));
  const quoting = lines.filter(({ quotes }) => quotes.some((quote) => words.some((whole) => isQuoteOf(whole, quote))));
  const hasSign = ({ sign }: Line): boolean => sign === SIGNS[change];
  return [naming.filter(hasSign), quoting.filter(hasSign), naming].find(({ length }) => length > 0) ?? quoting;
}

/** A long text is quoted in part, with an ellipsis where it is cut. */
function isQuoteOf(whole: string, quote: string): boolean {
  const part = quote.replace(/^"…|…"$/g, '');
  return part === quote ? whole === quote : part.length > 1 && whole.includes(part);
}

/** The indexes of some lines, and of those indented below them. */
export function withNested(heads: Line[], lines: Line[]): number[] {
  const indexes = heads.flatMap((head) => {
    const rest = lines.slice(head.index + 1);
    const end = rest.findIndex(({ indent }) => indent <= head.indent);
    return [head, ...(end < 0 ? rest : rest.slice(0, end))].map(({ index }) => index);
  });
  return [...new Set(indexes)];
}
