// Comparing the words of a target with those of a page.

/**
 * From best to worst: letter for letter; but for case and Unicode form; but for marks, a count or an aside, as in
 * "Email *", "Inbox 3" and "Run (F5)", or for the gap in "Log in"; as whole words within a longer text.
 */
export type WordFit = 'exact' | 'folded' | 'decorated' | 'part';

/** In these scripts a word may begin at any letter. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;
/** Matches between two characters of one word or one number. */
const INSIDE_WORD = new RegExp(String.raw`(?<=${LETTER})(?=${LETTER})|(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)`, 'uy');
/** Only long names are printed cut off in mid-word. "Edit…" is a name of its own, and not the start of "Editor". */
const MIN_CLIPPED_CHARS = 20;
const MAX_ASIDE_CHARS = 30;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** One spelling for texts that a person would take for the same. */
export function folded(text: string): string {
  if (/^[ -~]*$/.test(text)) return oneLine(text.toLowerCase());
  const plain = text
    .toWellFormed()
    .replace(/\p{DI}/gu, '')
    .normalize('NFKC');
  // By way of upper case, so that "ß" is "ss".
  const lower = plain.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').replaceAll('i\u0307', 'i');
  return oneLine(lower.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"'));
}

export const hasAside = (text: string): boolean => / \(\p{L}[^()]*\)$/u.test(text);

/** Without an aside in brackets or the marks at its end, and with no gaps between its letters. */
const stripped = (text: string): string =>
  text.replace(/ \([^()]*\)$/, '').replace(/^\+ |(?<=\p{L})(?:[ -](?=\p{L})| ?(?:[:*]|\.{3})$)/gu, '');

/** Makes the test of a text against `words`, in which an ellipsis stands for anything. */
export function wordMatcher(words: string): (text: string) => WordFit | undefined {
  const [exact, whole] = [oneLine(words), folded(words)];
  const pieces = words.split('…').map(folded);
  const mayBeClipped = words.length >= MIN_CLIPPED_CHARS;
  const hasWords = pieces.some(Boolean);
  const plain = whole.endsWith(')') ? undefined : stripped(whole);
  return (text) => {
    const own = folded(text);
    if (own === whole) return oneLine(text) === exact ? 'exact' : 'folded';
    if (!hasWords) return undefined;
    // An icon's alternative text often repeats the words beside it.
    if (own === `${whole} ${whole}` && /\p{L}{3}/u.test(whole)) return 'folded';
    if (own.length <= whole.length + MAX_ASIDE_CHARS && stripped(own) === plain) return 'decorated';
    let from = 0;
    for (const [index, piece] of pieces.entries()) {
      const [cutBefore, cutAfter] = [mayBeClipped && index > 0, mayBeClipped && index < pieces.length - 1];
      const at = piece ? indexOfWords(own, piece, from, cutBefore, cutAfter) : from;
      if (at < 0) return undefined;
      from = at + piece.length;
    }
    const isDecorated = pieces.length === 1 && /\p{L}/u.test(whole) && !/\p{L}/u.test(own.replace(whole, ''));
    return isDecorated ? 'decorated' : 'part';
  };
}

function indexOfWords(text: string, words: string, from: number, cutBefore: boolean, cutAfter: boolean): number {
  const isEdge = (at: number): boolean => {
    INSIDE_WORD.lastIndex = at;
    return !INSIDE_WORD.test(text);
  };
  for (let at = text.indexOf(words, from); at >= 0; at = text.indexOf(words, at + 1))
    if ((cutBefore || isEdge(at)) && (cutAfter || isEdge(at + words.length))) return at;
  return -1;
}
