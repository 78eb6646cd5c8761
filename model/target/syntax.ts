// How a target is written: its one parser and its one printer.
import { REF_PATTERN, refIn } from '../ref.js';
import { quoted, unquoted } from '../text.js';
import type { NodeFields } from '../tree.js';

/** `e12 button "Save"`, of which any part may be missing. */
export interface Term {
  ref?: string | undefined;
  role?: string | undefined;
  name?: string | undefined;
  /** Only the whole of a name will do. */
  isWhole?: boolean;
  /** In a job: `all` of a name apart from its marks or count, or its very `letters`. It has no written form. */
  needs?: 'all' | 'letters';
}

/** A term, and the terms that it must be `in`, the nearest first. */
export interface Description extends Term {
  scopes?: readonly Term[];
  /** The name had no quotes, so it may be a role. */
  isBare?: boolean;
  /** Only a field will do, and only by this. */
  by?: 'label' | 'placeholder';
}

export type Target =
  | { kind: 'ref'; ref: string }
  | { kind: 'focused' }
  | { kind: 'selector'; engine: string; body: string }
  /** A page's own words may look like our syntax, so there can be several readings. The first that matches holds. */
  | { kind: 'words'; readings: [Description, ...Description[]]; mayGuess?: boolean };

/** HTML's words are better known, and cheaper, than ARIA's for the same thing. */
const ROLE_WORDS = new Map([
  ['banner', 'header'],
  ['contentinfo', 'footer'],
  ['complementary', 'sidebar'],
  ['navigation', 'nav'],
  ['listitem', 'item'],
  ['gridcell', 'cell'],
]);

/** The roles that a person cannot tell apart, and everyday words for them. They count when nothing has the very role. */
export const ROLE_KIN = new Map(
  Object.entries({
    'textbox searchbox input field textarea': 'textbox searchbox combobox spinbutton',
    'combobox select dropdown': 'combobox listbox',
    'checkbox switch toggle': 'checkbox switch menuitemcheckbox',
    'button link tab option menuitem': 'clickable',
    'table grid': 'table grid treegrid',
    'dialog modal': 'dialog alertdialog',
    heading: 'heading',
    radio: 'menuitemradio',
  }).flatMap(([words, roles]) => words.split(' ').map((it) => [it, roles.split(' ')] as const)),
);

const ENGINE = /^(css|role|text|xpath|label|placeholder)=(.*)$/s;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ROLE = String.raw`[a-z][a-z-]*|h\d`;
const FLAG =
  `(?:not |partly |un)?(?:checked|pressed|selected|current|highlighted|busy|struck out|filled|bold|scrollable|readable)|partly drawn(?: of \\d+)?
  |expanded|collapsed|disabled|enabled|readonly|editable|required|optional|invalid|valid`.replace(/\n +/, '');
/** What is printed after a name. The list is closed, since words that are skipped may have been meant as a scope. */
const STATE = String.raw`=${QUOTED}| (?:${FLAG}|type=\S+|caret in line \d+|sorted \S+|no options|(?:placeholder|message|href) ${QUOTED}|href \S+|options ${QUOTED}(?:,${QUOTED})*(?: … \d+ more)?)`;
const PRINTED = new RegExp(
  `^(?:[+~] )?(?:@?(${REF_PATTERN}) )?(?:(${ROLE})(?: placeholder | ?=| ))?(${QUOTED})(?:${STATE})*`,
  's',
);
const REF_AND_ROLE = new RegExp(`^(?:[+~] )?@?(${REF_PATTERN})(?: (?!in |under )(${ROLE})(?:${STATE})*)?(?= |$)`, 's');
const SCOPE = new RegExp(
  String.raw`^\s+\(?(?:in|under)\s+(?:(?:@?(${REF_PATTERN}) )?(?:(${ROLE}) )?(${QUOTED}|'[^']+'|“[^”]+”)|@?(${REF_PATTERN})|(dialog|menu|form|table|nav|header|footer|sidebar|main|toolbar))\)?(?=\s|$)`,
  's',
);

export function parseTarget(target: string): Target {
  const text = target.trim();
  const ref = refIn(text);
  if (ref) return { kind: 'ref', ref };
  if (text === 'focused') return { kind: 'focused' };
  const [, engine, body = ''] = ENGINE.exec(target.trimStart()) ?? [];
  if (engine === undefined) return { kind: 'words', readings: readingsOf(text) };
  if (engine !== 'label' && engine !== 'placeholder') return { kind: 'selector', engine, body };
  const [first, ...others] = readingsOf(body.trim());
  return {
    kind: 'words',
    readings: [{ ...first, by: engine }, ...others.map((it): Description => ({ ...it, by: engine }))],
  };
}

/** Whether it is a ref or starts with an engine, and so cannot be taken for words of the page. */
export function isExplicitTarget(target: string): boolean {
  return refIn(target) !== undefined || ENGINE.test(target);
}

/** The refs that a target relies on, its own first. */
export function refsInTarget(target: Target): string[] {
  if (target.kind !== 'words') return target.kind === 'ref' ? [target.ref] : [];
  return target.readings.flatMap((it) => [it, ...(it.scopes ?? [])]).flatMap(({ ref }) => ref ?? []);
}

function readingsOf(text: string): [Description, ...Description[]] {
  const literal: Description = { name: text, isWhole: true };
  const printed = PRINTED.exec(text);
  if (printed) {
    const [head, ref, role, name = ''] = printed;
    const rest = text.slice(head.length);
    // After a quoted name, the words of a scope need no quotes.
    const bare = /^\s+in\s+([^"]+)$/.exec(rest)?.[1];
    const scopes = scopesIn(rest) ?? (bare === undefined ? undefined : [{ name: bare }]);
    // A ref settles which is meant, so the rest of its printed line may be anything.
    if (ref) return [{ ref, role, name: unquoted(name), scopes }];
    if (scopes) return [{ role, name: unquoted(name), scopes }, literal];
  }
  const [head, ref, role] = REF_AND_ROLE.exec(text) ?? [];
  const ofRef = head === undefined ? undefined : scopesIn(text.slice(head.length));
  if (ofRef) return [{ ref, role, scopes: ofRef }, literal];
  for (const { index } of text.matchAll(/\s+(?:in|under)\s/g)) {
    const scopes = scopesIn(text.slice(index));
    if (scopes) return [literal, { name: text.slice(0, index).replace(/^'(.+)'$/s, '$1'), isBare: true, scopes }];
  }
  return [{ name: text, isBare: true }, ...unquotedReadingsOf(text)];
}

/** `Edit in Labels`, `button Save` and `Save button`. "Sign in now" looks the same, so only the whole of a name will do. */
function unquotedReadingsOf(text: string): Description[] {
  const scoped = [...text.matchAll(/\s+in\s+/g)].map(
    ({ index, 0: { length } }): Description => ({
      name: text.slice(0, index),
      isBare: true,
      scopes: [{ name: text.slice(index + length) }],
    }),
  );
  const withRole = [/^(?<role>[a-z]+)\s+(?<name>.+)$/s, /^"?(?<name>.+?)"?\s+(?<role>[a-z]+)$/s].flatMap((form) => {
    const { role = '', name } = form.exec(text)?.groups ?? {};
    return ROLE_KIN.has(role) ? { role, name } : [];
  });
  return [...scoped, ...withRole].map((it) => ({ ...it, isWhole: true }));
}

/** Nothing, unless all of the text is scopes. */
function scopesIn(text: string): Term[] | undefined {
  const scopes: Term[] = [];
  for (let rest = text; rest; ) {
    const [whole, ref, role, name, onlyRef, onlyRole] = SCOPE.exec(rest) ?? [];
    if (whole === undefined) return undefined;
    const words = name?.startsWith('"') ? unquoted(name) : name?.slice(1, -1);
    scopes.push({ ref: ref ?? onlyRef, role: role ?? onlyRole, name: words });
    rest = rest.slice(whole.length);
  }
  return scopes;
}

/** `e12 button "Edit" in "Labels"`, which `parseTarget` reads back. Names are cut at `limit`. */
export function printTarget({ scopes = [], ...term }: Description, limit?: number): string {
  const print = ({ ref, role, name }: Term): string =>
    [ref, role, name && quoted(name, limit)].filter(Boolean).join(' ');
  return [term, ...scopes].map(print).join(' in ');
}

/** A name by itself, in quotes only if it would be read as something else. */
export function nameAsTarget(name: string): string {
  const target = parseTarget(name);
  const [first] = target.kind === 'words' ? target.readings : [];
  return first?.isBare && !first.by ? name : printTarget({ name });
}

/** A word that comes from the page, in quotes unless it is plainly one word. */
export const word = (text: string): string => (/^[a-z-]{1,30}$/.test(text) ? text : quoted(text, 30));

export function roleWord({ role, level }: NodeFields): string {
  return role === 'heading' && level !== undefined ? `h${level}` : (ROLE_WORDS.get(role) ?? word(role));
}
