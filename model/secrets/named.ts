// Secrets that an agent uses as `{{NAME}}`. The command line loads this as it starts, so it does without zod.
import { InputError } from '../errors.js';

/** By name: a value, or a value and the only origins that may be given it. */
export type NamedSecrets = Readonly<Record<string, string | { value: string; origins?: readonly string[] }>>;

export interface NamedSecret {
  name: string;
  value: string;
  /** Absent when any origin may have it. */
  origins?: string[];
}

export const SECRET_NAME = String.raw`[A-Za-z_][\w.-]*`;
const PLACEHOLDER = new RegExp(String.raw`\{\{(\{\{${SECRET_NAME}\}\})\}\}|\{\{( *)(${SECRET_NAME}) *\}\}`, 'g');

export const placeholderOf = (name: string): string => `{{${name}}}`;

/** No message repeats a value, or what may be one in the wrong place. */
export function checkedSecrets(given: NamedSecrets = {}): NamedSecret[] {
  const refuse = (why: string): never => {
    throw new InputError(`namedSecrets: ${why}`);
  };
  if (typeof given !== 'object' || given === null || Array.isArray(given)) refuse('expected values by their names');
  return Object.entries(given).map(([name, entry], at) => {
    if (!new RegExp(`^${SECRET_NAME}$`).test(name))
      refuse(`name ${at + 1} must be letters, digits and "_", and not start with a digit`);
    const { value, origins, ...rest } = typeof entry === 'object' && entry ? entry : { value: entry };
    if (Object.keys(rest).length > 0) refuse(`${name} takes only "value" and "origins"`);
    if (typeof value !== 'string' || value === '') refuse(`${name} needs a text as its value`);
    if (origins === undefined) return { name, value };
    const checked = Array.isArray(origins) ? origins.map(originIn) : [];
    if (checked.length === 0 || checked.includes(undefined))
      refuse(`${name}.origins must be a list of origins, such as ["https://example.com"]`);
    return { name, value, origins: checked as string[] };
  });
}

/** The origin, if the text is nothing more. A path would promise a limit that is not kept. */
export function originIn(text: string): string | undefined {
  if (!/^https?:\/\/[^*]+$/i.test(text) || !URL.canParse(text)) return undefined;
  const { origin, href } = new URL(text);
  return href === `${origin}/` ? origin : undefined;
}

export interface Filled {
  text: string;
  used: NamedSecret[];
  /** The names that stand for nothing. */
  unknown: string[];
}

/** Puts each value in the place of its `{{NAME}}`, as `written` spells it. `{{{{x}}}}` gives `{{x}}` itself. */
export function fillIn(
  template: string,
  secrets: readonly NamedSecret[],
  written: (value: string, at: number) => string = (value) => value,
): Filled {
  const filled: Filled = { text: template, used: [], unknown: [] };
  if (secrets.length === 0) return filled;
  filled.text = template.replace(PLACEHOLDER, (whole, literal: string, gap: string, name: string, at: number) => {
    if (literal) return literal;
    const secret = secrets.find((it) => it.name === name);
    if (secret) filled.used.push(secret);
    // With spaces it is more likely a template that is being written.
    else if (!gap) filled.unknown.push(name);
    return secret ? written(secret.value, at) : whole;
  });
  return filled;
}

/** What a model is told of them. Empty if there are none. */
export function secretsHint(secrets: readonly NamedSecret[]): string {
  if (secrets.length === 0) return '';
  const names = secrets.map(
    ({ name, origins }) => placeholderOf(name) + (origins ? ` (on ${origins.join(', ')})` : ''),
  );
  return `Secrets: ${names.join(', ')}. Type one as written, and its value is entered. Pages show it the same way.`;
}
