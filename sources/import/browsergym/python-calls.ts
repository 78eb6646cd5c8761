// BrowserGym's action strings: calls in Python's syntax, whose arguments are literals. Nothing is evaluated.
import { InputError } from '../../../model/errors.js';

export type Literal = string | number | boolean | null | Literal[] | { [key: string]: Literal };

export interface Call {
  name: string;
  positional: Literal[];
  named: Map<string, Literal>;
}

const MAX_NESTING = 32;
const BLANK = /(?:\s+|#.*)/y;
const NAME = /[A-Za-z_]\w*/y;
const ARGUMENT_NAME = /([A-Za-z_]\w*)\s*=/y;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
const CONSTANT = /(?:True|False|None)\b/y;
const OPENING_QUOTE = /([rRuU]?)('''|"""|'|")/y;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[\n\\'"abfnrtv])/g;
const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };

/** The calls in `text`, which must hold nothing else but comments. */
export function parseCalls(text: string): Call[] {
  const reader = new CallReader(text);
  const calls: Call[] = [];
  do {
    calls.push(reader.call());
    reader.take(';');
  } while (!reader.isDone());
  return calls;
}

/** The calls to known functions in `text`, wherever they stand: BrowserGym passes over an agent's prose too. */
export function findCalls(text: string, isKnown: (name: string) => boolean): Call[] {
  const calls: Call[] = [];
  const starts = /#.*|\b([A-Za-z_]\w*)\s*\(/g;
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    if (!start[1] || !isKnown(start[1])) continue;
    const reader = new CallReader(text, start.index);
    try {
      calls.push(reader.call());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    starts.lastIndex = reader.at;
  }
  return calls;
}

class CallReader {
  constructor(
    private readonly text: string,
    public at = 0,
  ) {}

  call(): Call {
    const name = this.#match(NAME)?.[0] ?? this.#fail("a call such as click('e3')");
    const call: Call = { name, positional: [], named: new Map() };
    this.#expect('(');
    this.#items(')', () => {
      const key = this.#match(ARGUMENT_NAME)?.[1];
      if (key !== undefined) call.named.set(key, this.#literal(0));
      else if (call.named.size > 0) this.#fail('a named argument');
      else call.positional.push(this.#literal(0));
    });
    return call;
  }

  isDone(): boolean {
    this.#skipBlanks();
    return this.at === this.text.length;
  }

  take(mark: string): boolean {
    this.#skipBlanks();
    const isNext = this.text.startsWith(mark, this.at);
    if (isNext) this.at += mark.length;
    return isNext;
  }

  #literal(depth: number): Literal {
    if (depth > MAX_NESTING) this.#fail(`at most ${MAX_NESTING} levels of brackets`);
    const inner = (): Literal => this.#literal(depth + 1);
    if (this.take('[')) return this.#items(']', inner);
    if (this.take('(')) return this.#items(')', inner);
    if (this.take('{')) return Object.fromEntries(this.#items('}', () => [this.#key(), inner()]));
    const number = this.#match(NUMBER)?.[0];
    if (number !== undefined) return Number(number);
    const constant = this.#match(CONSTANT)?.[0];
    if (constant !== undefined) return constant === 'None' ? null : constant === 'True';
    return this.#string() ?? this.#fail('a quoted string, a number or a list');
  }

  #key(): string {
    const key = this.#string() ?? this.#fail('a quoted key');
    this.#expect(':');
    return key;
  }

  #string(): string | undefined {
    const [, prefix = '', quote] = this.#match(OPENING_QUOTE) ?? [];
    if (quote === undefined) return undefined;
    const start = this.at;
    while (!this.text.startsWith(quote, this.at)) {
      const character = this.text[this.at];
      if (character === undefined || (character === '\n' && quote.length === 1)) this.#fail(`a closing ${quote}`);
      this.at += character === '\\' ? 2 : 1;
    }
    const body = this.text.slice(start, this.at);
    this.at += quote.length;
    return prefix.toLowerCase() === 'r' ? body : body.replace(ESCAPE, (_escape, code: string) => unescaped(code));
  }

  #items<Item>(closing: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closing)) {
      items.push(read());
      if (this.take(',')) continue;
      this.#expect(closing);
      break;
    }
    return items;
  }

  #expect(mark: string): void {
    if (!this.take(mark)) this.#fail(`"${mark}"`);
  }

  #skipBlanks(): void {
    for (BLANK.lastIndex = this.at; BLANK.test(this.text); ) this.at = BLANK.lastIndex;
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    this.#skipBlanks();
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** It gives the place and not the text, which may be a password. */
  #fail(wanted: string): never {
    const place = this.at < this.text.length ? `at character ${this.at + 1}` : 'at the end';
    throw new InputError(`expected ${wanted} ${place}`);
  }
}

function unescaped(code: string): string {
  if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
  return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code);
}
