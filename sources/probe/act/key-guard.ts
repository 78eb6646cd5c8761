import { focusedElement, isWithin } from '../flat-tree.js';
import { takesText } from '../input/fields.js';
import type { KeyOutcome } from '../protocol.js';
import { isBox, rowOf } from '../read/boxes.js';
import { isSecretField, markSecret } from '../read/secret-fields.js';
import { overlaps } from '../screen/sweep.js';
import { isNative } from './caret.js';

const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];

/** The field that is being typed into. */
interface Aim {
  field: HTMLElement;
  box: DOMRect;
  secret: boolean;
  /** It has had a key. */
  begun: boolean;
  /** What the keys have written so far. */
  typed: string;
  /** Puts the caret back in a field that cannot tell where it was, or has been drawn again. */
  placeCaret?: (begun: boolean) => void;
}

/** Lets keys reach the field that is being typed into, and nothing else: a page may move the focus at any moment. */
export class KeyGuard {
  #armed = false;
  /** Nothing, if the field is in another frame. */
  #aim: Aim | undefined;
  #key: { down?: KeyboardEvent; written?: boolean; stopped?: boolean } = {};

  /** Call early, so that no listener of the page's comes first. */
  listen(signal: AbortSignal): void {
    for (const type of KEY_EVENTS) addEventListener(type, this.#onKey, { capture: true, signal });
  }

  arm(field: HTMLElement | undefined, placeCaret?: Aim['placeCaret']): void {
    this.#armed = true;
    this.#aim = field && {
      field,
      box: field.getBoundingClientRect(),
      secret: isSecretField(field),
      begun: false,
      typed: '',
      placeCaret,
    };
    this.#key = {};
  }

  disarm(): void {
    this.#armed = false;
    this.#aim = undefined;
  }

  /** What became of the last key. If there is one more to send, the focus is taken back for it. */
  check(more: boolean): Omit<KeyOutcome, 'kept'> {
    const aim = this.#aim;
    if (!aim) return { missed: false, ready: false };
    const { down, written, stopped } = this.#key;
    this.#key = {};
    const isFocused = this.#hasFocus(aim) && document.hasFocus();
    // A key that went to another frame leaves no trace in this one.
    const missed =
      !written && !down?.defaultPrevented && !(down && isCommand(down)) && (stopped === true || !isFocused);
    if (!isFocused && (more || missed)) refocus(aim);
    return { missed, ready: this.#hasFocus(aim) };
  }

  readonly #onKey = (event: Event): void => {
    if (!this.#armed || !event.isTrusted) return;
    const aim = this.#aim;
    if (aim && this.#hasFocus(aim)) {
      // A page that gives the focus late may select what has been typed so far, which the next key would replace.
      if (event.type === 'keydown' && isAllSelected(aim)) aim.placeCaret?.(true);
      if (event.type === 'keydown') this.#key.down = event as KeyboardEvent;
      if (event.type === 'beforeinput') {
        this.#key.written = true;
        aim.typed += (event as InputEvent).data ?? '';
      }
      if (event.type !== 'keyup') aim.begun = true;
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type !== 'keyup') this.#key.stopped = true;
  };

  /** The aim follows the focus to a field that carries on from the last. */
  #hasFocus(aim: Aim): boolean {
    const focused = focusedElement();
    if (isWithin(focused, aim.field)) return true;
    if (!(focused instanceof HTMLElement) || !takesText(focused)) return false;
    const isNext = isNextBox(focused, aim);
    if (!isNext && !takesOver(focused, aim)) return false;
    if (aim.secret) markSecret(focused);
    if (aim.field.isConnected || isNext) aim.placeCaret = undefined;
    aim.field = focused;
    aim.box = focused.getBoundingClientRect();
    return true;
  }
}

/** By the selection's text, since a field for an email address or a number does not tell where its selection is. */
function isAllSelected({ field, typed }: Aim): boolean {
  if (!isNative(field) || typed === '' || !field.value.includes(typed)) return false;
  return getSelection()?.toString().length === field.value.length;
}

/** Such a key has done its work as it went down, wherever the focus went then. Sent again, Enter would submit twice. */
function isCommand({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || /^(Enter|Arrow|Page|Home|End)/.test(key);
}

/** As when a code is typed a digit to a box. */
function isNextBox(next: HTMLElement, { field, box, begun }: Aim): boolean {
  if (!begun || !(field instanceof HTMLInputElement && next instanceof HTMLInputElement)) return false;
  const isAfter = Boolean(field.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (field.isConnected && isAfter && rowOf(field, 2).includes(next)) return true;
  // The row may have been rendered again, be split over shadow roots, or have wide boxes with nothing to say so.
  const looksLikeBox = isBox(next) || getComputedStyle(next).textAlign === 'center';
  const { left, top, width } = next.getBoundingClientRect();
  const isBeside = left > box.left && Math.abs(top - box.top) < 4 && Math.abs(width - box.width) < 4;
  return looksLikeBox && next.type === field.type && isBeside;
}

/** As when a field is rendered again, or a search box gives way to a richer one in the same place. */
export function takesOver(other: HTMLElement, { field, box, secret }: Pick<Aim, 'field' | 'box' | 'secret'>): boolean {
  const isGone = !field.checkVisibility({ visibilityProperty: true });
  const isNamesake = ['id', 'name'].some(
    (key) => field.getAttribute(key) && field.getAttribute(key) === other.getAttribute(key),
  );
  if (isGone && isNamesake) return true;
  // A secret is trusted only to a field of its own kind.
  return overlaps(box, other.getBoundingClientRect()) && (!secret || (isGone && isSecretField(other)));
}

/** With the caret where it was, whatever the field does on getting the focus. */
function refocus({ field, begun, placeCaret }: Aim): void {
  if (!field.isConnected) placeCaret?.(begun);
  const native = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field : undefined;
  const [start, end] = [native?.selectionStart ?? null, native?.selectionEnd ?? null];
  field.focus();
  if (!isWithin(focusedElement(), field)) return;
  if (start !== null) native?.setSelectionRange(start, end);
  else if (placeCaret) placeCaret(begun);
  else if (!takesText(field)) return;
  else if (begun) getSelection()?.modify('move', 'forward', 'documentboundary');
  else if (native) native.select();
  else getSelection()?.selectAllChildren(field);
}
