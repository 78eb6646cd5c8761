import { createRequire } from 'node:module';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

// Page text may spell a special token such as <|endoftext|>, and is still only text.
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

// The tokenizer is quadratic in the length of a word, so a longer one is counted in pieces.
const MAX_WORD_CHARS = 1000;
const WORD_PIECE = new RegExp(`(?<!\\S)\\S{${MAX_WORD_CHARS},}|(?<!\\s)\\s{${MAX_WORD_CHARS},}`, 'g');

let tokenizer: Tokenizer | undefined;

/** The o200k tokens in `text`. The first call loads the vocabulary. */
export function countTokens(text: string): number {
  tokenizer ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
  if (text.length < MAX_WORD_CHARS) return tokenizer.countTokens(text, AS_PLAIN_TEXT);
  let tokens = 0;
  let start = 0;
  for (const word of text.matchAll(WORD_PIECE)) {
    for (let end = word.index + MAX_WORD_CHARS; end < word.index + word[0].length; end += MAX_WORD_CHARS) {
      tokens += tokenizer.countTokens(text.slice(start, end), AS_PLAIN_TEXT);
      start = end;
    }
  }
  return tokens + tokenizer.countTokens(text.slice(start), AS_PLAIN_TEXT);
}
