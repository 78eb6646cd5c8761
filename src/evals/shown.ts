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

/** The address of a keyframe, and the earlier page that it is told against as a whole. */
const PAGE = new RegExp(
  String.raw`^page (?:${QUOTED} )?(\S+?)(?: \(.*\))?(?:: as (?:(before)|on (.*?))(?:, except)?)?$`,
);
const RECALLED_RUN = /^ *as on (the last page|\S+): /;
/** Only says where the next lines go. */
const ANCHOR = /^after .*:$/;
const COMES_BACK = new RegExp(String.raw`^\+ (?:${QUOTED}|[^"])*?back as before, same refs: `);

type Elements = Map<string, ShownElement>;

/** Reads a transcript as a model would: the text, and none of an observation's other fields. */
class Reader {
  shown: Elements = new Map();
  /** The pages that have been left, by address. */
  readonly #pages = new Map<string, Elements>();
  #address: string | undefined;
  #lastPage: Elements | undefined;
  /** What each step on this page has removed. */
  #removed: Elements[] = [new Map()];

  read(text: string): Shown {
    this.shown = new Map(this.shown);
    for (const line of spelledOut(text.split('\n'))) {
      const page = PAGE.exec(line);
      const run = RECALLED_RUN.exec(line);
      if (line.startsWith('step ')) this.#removed.push(new Map());
      else if (page) this.#enter(page[1] as string, page[2] ? page[1] : page[3]);
      else if (run) this.#recall(this.#pageNamed(run[1] as string));
      else if (line.startsWith('new refs: ')) renumber(this.shown, line);
      else if (line.startsWith('- ')) this.#remove(line);
      else if (!ANCHOR.test(line)) this.#note(line);
    }
    return this.shown;
  }

  /** What an earlier page showed counts on this one only where the text points at that page. */
  #enter(address: string, earlier: string | undefined): void {
    if (this.#address !== undefined) this.#pages.set(this.#address, this.shown);
    this.#lastPage = this.shown;
    this.#address = this.#resolved(address);
    [this.shown, this.#removed] = [new Map(), [new Map()]];
    if (earlier) this.#recall(this.#pageNamed(earlier));
  }

  #pageNamed(name: string): Elements | undefined {
    return name === 'the last page' ? this.#lastPage : this.#pages.get(this.#resolved(name));
  }

  #resolved(address: string): string {
    return (URL.canParse(address, this.#address) ? new URL(address, this.#address).href : address).replace(/#.*/, '');
  }

  /** They come first, since what is printed is more likely to matter. */
  #recall(elements: Elements = new Map()): void {
    this.shown = new Map([...[...elements].filter(([ref]) => !this.shown.has(ref)), ...this.shown]);
  }

  #remove(line: string): void {
    for (const { ref } of removedIn(line)) {
      const element = this.shown.get(ref);
      if (element) this.#removed.at(-1)?.set(ref, element);
      this.shown.delete(ref);
    }
  }

  #note(line: string): void {
    const mentions = mentionsIn(line);
    if (line.startsWith('url ')) this.#address = this.#resolved(line.slice('url '.length));
    if (COMES_BACK.test(line))
      this.#recall(this.#removed.findLast((gone) => mentions.some(({ ref }) => gone.has(ref))));
    for (const mention of mentions) note(this.shown, mention);
  }
}

/** The elements that a context's text gives with a ref, the latest mentioned last. */
export function shownElements(text: string): Shown {
  return new Reader().read(text);
}

/** `shownElements` for one context after another. Of a context that has only grown, it reads only the new end. */
export function contextReader(): (parts: readonly OpenAiPart[]) => Shown {
  let read: string[] = [];
  let reader = new Reader();
  return (parts) => {
    const texts = parts.map((part) => (part.type === 'input_text' ? part.text : ''));
    if (!read.every((text, at) => text === texts[at])) [read, reader] = [[], new Reader()];
    const shown = reader.read(texts.slice(read.length).join(''));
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
