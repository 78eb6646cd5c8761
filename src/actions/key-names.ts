import { quoted } from '../../model/text.js';
import { ActionFailure } from './context.js';

/** In the order of their bits in CDP. */
export const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];

const KEY_ALIASES = new Map(
  Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    esc: 'Escape',
    return: 'Enter',
    del: 'Delete',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
  }),
);
const NAMED_KEYS =
  'Control Shift Alt Meta Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight'.split(
    ' ',
  );

/** Models write "enter" and "Ctrl+A" as often as the names that browsers use. */
export function keyName(chord: string): string {
  const spelt = (part: string): string =>
    KEY_ALIASES.get(part.toLowerCase()) ?? NAMED_KEYS.find((name) => name.toLowerCase() === part.toLowerCase()) ?? part;
  return chord.split('+').map(spelt).join('+');
}

/** The keys that a click holds down. */
export function modifiersIn(chord: string | null | undefined): string[] {
  const names = chord ? keyName(chord).split('+') : [];
  const held = names.map((name) =>
    name === 'ControlOrMeta' ? (process.platform === 'darwin' ? 'Meta' : 'Control') : name,
  );
  if (held.every((name) => MODIFIERS.includes(name))) return held;
  throw new ActionFailure(`${quoted(chord ?? '', 40)} cannot be held: use Shift, Control, Alt or Meta, joined by +`);
}

export function modifierBits(held: readonly string[]): number {
  return MODIFIERS.reduce((bits, name, place) => (held.includes(name) ? bits | (1 << place) : bits), 0);
}
