// Which kinds of text are masked. The command line loads this as it starts, so it does without zod.
import { InputError, messageOf } from '../errors.js';
import { quoted } from '../text.js';

export interface MaskPattern {
  /** The word in its masks. */
  kind: 'email' | 'masked';
  source: string;
  flags: string;
}

/** Other scripts put no space between an address and the words around it. */
const LETTER = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}`;
const LOCAL = String.raw`(?<![${LETTER}\d_])[${LETTER}\d_][${LETTER}\d_.+'-]{0,200}`;
const LABEL = String.raw`[${LETTER}\d-]{1,63}`;
/** A part that is highlighted may be read with a gap beside it, a long text is cut, and logo@2x.png is a file. */
const EMAIL = String.raw`${LOCAL}(?: ?@ ?(?!\dx\.)(?:${LABEL}\.){1,10}[${LETTER}]{2,63}|@(?:${LABEL}\.?)?(?=…))`;

/** `email`, a regular expression, or one written as `/…/flags`. A bare word is refused: it may be a misspelt kind. */
export function patternOf(given: string | RegExp): MaskPattern {
  if (given === 'email') return { kind: 'email', source: EMAIL, flags: 'u' };
  const [, source, flags = ''] = /^\/(.+)\/([a-z]*)$/s.exec(String(given)) ?? [];
  const refusal = (why: string): InputError => new InputError(`the mask pattern ${quoted(String(given), 60)} ${why}`);
  if (source === undefined) throw refusal('must be "email", or a regular expression between slashes, such as /\\d{9}/');
  try {
    new RegExp(source, flags);
  } catch (error) {
    throw refusal(`is no regular expression: ${messageOf(error).split(': ').at(-1)}`);
  }
  return { kind: 'masked', source, flags: flags.replace(/[gy]/g, '') };
}
