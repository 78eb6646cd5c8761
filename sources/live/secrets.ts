import { SECRET_MASK } from '../../model/action.js';

/** A shorter value would match ordinary words and numbers, so it is masked only in its field and its action. */
const SHORTEST_MASKED_EVERYWHERE = 6;

/** The secrets that a session knows, and the masking of them. */
export class Secrets {
  /** Goes up whenever text that was masked earlier might now be masked differently. */
  version = 0;
  readonly #masks = new Map<string, string>();
  /** What a secret field held in mid-typing. Left in, the start of a password would mask ordinary words. */
  readonly #partial = new Set<string>();
  #spellings = new Map<string, string>();
  #pattern: RegExp | undefined;

  /** `named` are the caller's. */
  constructor(readonly named: readonly string[] = []) {
    for (const value of named) this.add(value);
  }

  get any(): boolean {
    return this.#pattern !== undefined;
  }

  /** Returns the value's mask. Different values get different masks, so that a change is still a change. */
  add(value: string): string {
    let mask = this.#masks.get(value);
    if (mask === undefined) {
      mask = this.#masks.size === 0 ? SECRET_MASK : SECRET_MASK.replace(']', ` ${this.#masks.size + 1}]`);
      this.#masks.set(value, mask);
      if (value.length >= SHORTEST_MASKED_EVERYWHERE) this.#compile();
    }
    return mask;
  }

  addPartial(value: string): void {
    if (value.length < SHORTEST_MASKED_EVERYWHERE || this.#masks.has(value) || this.#partial.has(value)) return;
    this.#partial.add(value);
    this.#compile();
  }

  /** Keeps what was typed in full, even if its field has since been cleared or left behind. */
  settlePartials(): void {
    const partial = [...this.#partial];
    if (partial.length === 0) return;
    this.#partial.clear();
    const known = [...partial, ...this.#masks.keys()];
    for (const value of partial)
      if (!known.some((other) => other !== value && other.startsWith(value))) this.add(value);
    this.#compile();
  }

  mask(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (found) => this.#spellings.get(found) ?? SECRET_MASK) : text;
  }

  /** The places of the texts that, one after another, spell a secret: a code that is drawn a digit to a box. */
  piecesAmong(texts: readonly (string | undefined)[]): Set<number> {
    const pieces = new Set<number>();
    const spellings = [...this.#spellings.keys()];
    for (const [start, first] of texts.entries()) {
      let [end, joined] = [start + 1, first];
      while (
        joined &&
        texts[end] &&
        spellings.some((spelling) => spelling !== joined && spelling.startsWith(joined ?? ''))
      )
        joined += texts[end++];
      if (joined && end > start + 1 && this.#spellings.has(joined)) for (let at = start; at < end; at++) pieces.add(at);
    }
    return pieces;
  }

  /** Masks the strings in plain data, apart from the words that are ours. Unchanged data is returned as it is. */
  maskAll<Data>(data: Data): Data {
    if (!this.#pattern) return data;
    if (typeof data === 'string') return this.mask(data) as Data;
    if (typeof data !== 'object' || data === null) return data;
    let copy: Record<string, unknown> | undefined;
    for (const [key, value] of Object.entries(data)) {
      const masked = OUR_WORDS.has(key) ? value : this.maskAll(value);
      if (masked === value) continue;
      copy ??= (Array.isArray(data) ? [...data] : { ...data }) as Record<string, unknown>;
      copy[key] = masked;
    }
    return (copy ?? data) as Data;
  }

  #compile(): void {
    const entries = [...Array.from(this.#partial, (value) => [value, SECRET_MASK] as const), ...this.#masks];
    this.#spellings = new Map(
      entries
        .filter(([value]) => value.length >= SHORTEST_MASKED_EVERYWHERE)
        .flatMap(([value, mask]) => spellingsOf(value).map((spelling) => [spelling, mask] as const)),
    );
    const longestFirst = [...this.#spellings.keys()].sort((a, b) => b.length - a.length);
    const escaped = longestFirst.map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.#pattern = escaped.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
    this.version++;
  }
}

const OUR_WORDS = new Set(['type', 'role', 'kind', 'status', 'input_type', 'ref', 'id']);

/** The forms that a value takes in URLs, in JSON, in rendered text, and as a card number. */
function spellingsOf(value: string): string[] {
  const wellFormed = value.toWellFormed();
  const inUrl = new URL('http://host');
  inUrl.search = wellFormed;
  const digits = /^[\d -]+$/.test(value) ? value.replace(/\D/g, '') : value;
  const groups = /^\d{12,}$/.test(digits) ? (digits.match(/.{1,4}/g) ?? []) : [];
  return [
    value,
    value.replace(/\s+/g, ' ').trim(),
    encodeURIComponent(wellFormed),
    encodeURI(wellFormed),
    inUrl.search.slice(1),
    new URLSearchParams({ '': wellFormed }).toString().slice(1),
    JSON.stringify(value).slice(1, -1),
    digits,
    /^\d{6,}$/.test(digits) ? [...digits].join(' ') : '',
    ...[' ', '-', '+', '%20'].map((separator) => groups.join(separator)),
  ].filter((spelling) => spelling.length >= SHORTEST_MASKED_EVERYWHERE);
}
