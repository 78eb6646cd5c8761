import { ELEMENT_REF_PATTERN as REF } from '../../model/ref.js';
import type { OpenAiPart } from '../../sinks/history/index.js';
import { spelledOut } from './spelled-out.js';

/** An element as a context's text last described it. */
export interface ShownElement {
  ref: string;
  role: string;
  name: string;
  isDisabled: boolean;
}

export type Shown = ReadonlyMap<string, ShownElement>;

// A summary line may be cut inside its quotes.
const QUOTED = String.raw`"(?:[^"\\]|\\.)*(?:"|$)`;
/** Either page text, which is passed over so that it cannot pose as a ref, or `e12 role "name"` and its states. */
const MENTION = new RegExp(
  String.raw`${QUOTED}|(?<![^\s,[(])(${REF}) ([a-z][a-z\d-]*)(?: (${QUOTED}))?((?:${QUOTED}|(?!\b${REF} )[^"])*)`,
  'g',
);
const SUCCEEDED = new RegExp(`(${REF})→(${REF})`, 'g');
const RENAMED = new RegExp(`^ → (${QUOTED})`);

/**
 * The elements that a context's text gives with a ref, the latest mentioned last. It reads only what a model would:
 * the text, and none of an observation's other fields.
 */
export function shownElements(text: string, earlier?: Shown): Shown {
  const shown = new Map(earlier);
  for (const line of spelledOut(text.split('\n'))) {
    if (line.startsWith('step ')) continue;
    if (line.startsWith('new refs: ')) renumber(shown, line);
    else if (line.startsWith('- ')) for (const { ref } of removedIn(line)) shown.delete(ref);
    else for (const mention of mentionsIn(line)) note(shown, mention);
  }
  return shown;
}

/** `shownElements` for one context after another. Of a context that has only grown, it reads only the new end. */
export function contextReader(): (parts: readonly OpenAiPart[]) => Shown {
  let read: string[] = [];
  let shown: Shown | undefined;
  return (parts) => {
    const texts = parts.map((part) => (part.type === 'input_text' ? part.text : ''));
    const hasGrown = read.every((text, at) => text === texts[at]);
    shown = hasGrown ? shownElements(texts.slice(read.length).join(''), shown) : shownElements(texts.join(''));
    read = texts;
    return shown;
  };
}

interface Mention {
  ref: string;
  role: string;
  name: string | undefined;
  rest: string;
}

function mentionsIn(line: string): Mention[] {
  return [...line.matchAll(MENTION)].flatMap(([, ref, role = '', name, rest = '']) =>
    ref ? { ref, role, name: name && unquoted(name), rest } : [],
  );
}

/** In `- 3 rows from e6 table`, the table stays. */
function removedIn(line: string): Mention[] {
  const mentions = mentionsIn(line);
  const place = mentions.findIndex(({ ref }) => new RegExp(`(?:from|in|after|before) ${ref} `).test(line));
  return place < 0 ? mentions : mentions.slice(0, place);
}

function note(shown: Map<string, ShownElement>, { ref, role, name, rest }: Mention): void {
  const known = shown.get(ref);
  const words = rest.replace(new RegExp(QUOTED, 'g'), '');
  const renamed = RENAMED.exec(rest)?.[1];
  const staysDisabled = known?.isDisabled === true && !/\benabled\b/.test(words);
  shown.delete(ref);
  shown.set(ref, {
    ref,
    role,
    name: (renamed && unquoted(renamed)) ?? name ?? known?.name ?? '',
    isDisabled: staysDisabled || /\bdisabled\b/.test(words),
  });
}

function renumber(shown: Map<string, ShownElement>, line: string): void {
  for (const [, old = '', ref = ''] of line.matchAll(SUCCEEDED)) {
    const element = shown.get(old);
    shown.delete(old);
    if (element) shown.set(ref, { ...element, ref });
  }
}

function unquoted(text: string): string {
  return text.replace(/^"|"$/g, '').replace(/\\(["\\])/g, '$1');
}
