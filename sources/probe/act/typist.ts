import { type Span, spanOf, spliced } from '../../../model/span.js';
import { closest, focusedElement, isWithin } from '../flat-tree.js';
import type { FieldKind, Kept, Typing, TypingRequest } from '../protocol.js';
import { rowOf } from '../read/boxes.js';
import { isSecretField, markSecret } from '../read/secret-fields.js';
import { isDisabled } from './aim.js';
import { isNative, select, selectionIn, textOf } from './caret.js';
import { copyFrom, editorInputOf, pasteInto } from './code-editor.js';
import { choose, fieldIn, focus, isEditable, isSetByValue, setValue } from './edit.js';
import { takesOver } from './key-guard.js';
import { successorFinder } from './redrawn.js';
import { dismiss, looksLikeDropdown, outwardFrom, sliderIn } from './widgets.js';

const ALL: Span = { head: 0, tail: 0 };

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** One field, from before it is pressed until its text has been checked. */
export class Typist {
  readonly #isEditor: boolean;
  readonly #box: DOMRect | undefined;
  readonly #successorOf: ReturnType<typeof successorFinder> | undefined;
  #field: HTMLElement | undefined;
  #span: Span | undefined;
  #old = '';
  #text = '';
  #hasChanged = false;
  #isRedrawn = false;
  /** What the keys had made of a redrawn field, when its text was entered again in one piece. */
  #garbled: string | undefined;

  constructor(private readonly element: Element) {
    const editor = editorInputOf(element);
    this.#isEditor = editor !== undefined;
    this.#field = editor ?? fieldIn(element, isEditable) ?? fieldIn(element, isFieldInSight);
    this.#box = this.#field?.getBoundingClientRect();
    this.#successorOf = this.#field && successorFinder(this.#field);
  }

  get kind(): FieldKind {
    const field = this.#field;
    if (this.#isEditor) return 'editor';
    if (field) return isSetByValue(field) ? 'native' : 'text';
    if (sliderIn(this.element)) return 'slider';
    const isNativeSelect = fieldIn(this.element, (it) => it instanceof HTMLSelectElement);
    if (isNativeSelect) return 'native';
    return looksLikeDropdown(this.element) ? 'dropdown' : 'none';
  }

  /** The field, if a person would press it first. A press would lose the caret, and may close a list that is open. */
  toPress(keepsText: boolean): Element | undefined {
    const field = this.#field;
    if (!field || this.kind !== 'text' || isDisabled(field)) return undefined;
    if (isNative(field) && field.readOnly) return field;
    const isInUse = focusedElement() === hostOf(field);
    return keepsText || (isInUse && field.ariaExpanded !== 'false') ? undefined : field;
  }

  /** Focuses the field and selects what the text is to replace. `settled` waits for what the focus has set going. */
  async start({ text, secret, replace, atCaret }: TypingRequest, settled: () => Promise<unknown>): Promise<Typing> {
    let field = this.#current();
    // Recorders write a choice in a select as a change of its value.
    if (!field) return { status: text && choose(this.element, text).status === 'chosen' ? 'set' : 'not-editable' };
    if (isDisabled(field)) return { status: 'disabled' };
    if (secret) markSecret(field);
    if (isSetByValue(field)) {
      if (field.readOnly) return { status: 'readonly' };
      const span = replace ? spanOf(field.value, replace) : ALL;
      if (typeof span === 'number') return { status: 'no-place', count: span };
      return focus(field) ? setValue(field, spliced(field.value, span, text).trim()) : { status: 'unfocusable' };
    }
    const hadFocus = focusedElement() === hostOf(field);
    const caret = selectionIn(field);
    focus(hostOf(field));
    await settled();
    field = this.#successor(field) ?? this.#current() ?? field;
    this.#field = field;
    if (secret) markSecret(field);
    // Only now, since many a field is read-only until it has the focus, and so is an editor's input at any time.
    if (isNative(field) && field.readOnly && !this.#isEditor) {
      dismiss(field);
      return { status: 'readonly' };
    }
    if (!focus(hostOf(field))) return { status: 'unfocusable' };
    if (this.#isEditor) return { status: 'ready', secret: isSecretField(field), empty: false };

    if (this.#span && this.#isRedrawn) {
      this.#garbled = textOf(field);
      if (this.#span !== ALL && isNative(field)) field.value = this.#old;
      select(field, this.#span);
      return { status: 'ready', secret: isSecretField(field), empty: false };
    }
    this.#isRedrawn = false;
    [this.#old, this.#text] = [textOf(field), text];
    // A field that has never had the caret has it at the start, where nobody means to write.
    const atEnd = { head: this.#old.length, tail: 0 };
    const kept = caret && (hadFocus || caret.head > 0) ? caret : atEnd;
    const span = replace ? spanOf(this.#old, replace) : atCaret ? kept : ALL;
    if (typeof span === 'number') return { status: 'no-place', count: span };
    this.#span = span;
    if (!(atCaret && hadFocus)) select(field, span);
    return { status: 'ready', secret: isSecretField(field), empty: span.head + span.tail >= this.#old.length };
  }

  /** Puts the caret back when the focus has been away: after what has been typed, or on what it is to replace. */
  placeCaret(begun: boolean): void {
    const [field, span] = [this.#current(), this.#span];
    if (!field?.isConnected || !span) return;
    if (this.#isRedrawn) focus(hostOf(field));
    select(field, begun ? { head: Number.POSITIVE_INFINITY, tail: span.tail } : span);
  }

  /** What the field has made of the text so far. It may format it, or cut it short. */
  kept(): Kept {
    const field = this.#current();
    if (field?.isConnected && this.#span && this.#isRedrawn) return this.#keptWhenRedrawn(field, this.#span);
    // The keys have gone on to another box, or are drawn elsewhere, as in a terminal.
    if (!field || !this.#span || focusedElement() !== hostOf(field)) return 'text';
    const now = textOf(field);
    this.#hasChanged ||= now !== this.#old;
    const wanted = spliced(this.#old, this.#span, this.#text);
    const [has, wants, had] = [lettersOf(now), lettersOf(wanted), lettersOf(this.#old)];
    if (has === wants) return 'text';
    if (!this.#hasChanged)
      return (wants && has.endsWith(wants)) || !field.checkVisibility({ opacityProperty: true }) ? 'text' : 'nothing';
    const hasBoth = had !== '' && wants !== '' && (has === had + wants || has === wants + had);
    return this.#span === ALL && hasBoth ? 'old-too' : has.length <= 1 ? 'little' : 'text';
  }

  copy(): string {
    return this.#field ? copyFrom(this.#field) : '';
  }

  paste(text: string): void {
    if (this.#field) pasteInto(this.#field, text);
  }

  /** A page that draws a field from its own state has corrected each half of the text: "1." to "1", or "1" to "8". */
  #keptWhenRedrawn(field: HTMLElement, span: Span): Kept {
    const [now, wanted] = [textOf(field), spliced(this.#old, span, this.#text)];
    if (now === wanted || (now !== '' && Number(now) === Number(wanted))) return 'text';
    const isFormatted = lettersOf(now) === lettersOf(wanted) && Number.isNaN(Number(now));
    if (this.#garbled !== undefined) return now === this.#garbled && !isFormatted ? 'nothing' : 'text';
    // The rest has gone to the next boxes, or has become chips.
    const isHandedOn = wanted.startsWith(now) && rowOf(field, 2).length > 0;
    return isHandedOn || (/[,;\s]/.test(wanted) && wanted.split(/[,;\s]/).at(-1) === now) ? 'text' : 'nothing';
  }

  /** The field, or the one that the page has drawn in its place. */
  #current(): HTMLElement | undefined {
    const field = this.#field;
    const next = field && !field.isConnected ? this.#successorOf?.(field) : undefined;
    if (field && next && isSecretField(field)) markSecret(next);
    if (next) [this.#field, this.#isRedrawn] = [next, true];
    return this.#field;
  }

  #successor(field: HTMLElement): HTMLElement | undefined {
    const focused = focusedElement();
    if (!focused || !this.#box || isWithin(field, focused) || !isEditable(focused)) return undefined;
    const secret = isSecretField(field);
    // A field of chips keeps its value in a field that is out of sight, which hands the focus on.
    const standsIn = !secret && isOutOfSight(field) && outwardFrom(field, 3).some((at) => isWithin(focused, at));
    if (!standsIn && !takesOver(focused, { field, box: this.#box, secret })) return undefined;
    if (secret) markSecret(focused);
    return focused;
  }
}

function isOutOfSight(field: HTMLElement): boolean {
  const { right, width, height } = field.getBoundingClientRect();
  return right + scrollX <= 0 || width <= 1 || height <= 1 || !field.checkVisibility({ opacityProperty: true });
}

function isFieldInSight(element: Element): element is HTMLElement {
  return isEditable(element) && !isOutOfSight(element);
}

function hostOf(field: HTMLElement): Element {
  return isNative(field) ? field : (closest(field, (at) => !at.parentElement?.isContentEditable) ?? field);
}
