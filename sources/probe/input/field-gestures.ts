import type { Action } from '../../../model/action.js';
import { focusedElement } from '../flat-tree.js';
import { actionThatSets, chordOf, isAllSelected, takesText, writes } from './fields.js';
import type { InputReporter } from './reporter.js';

/** Makes one `type` of a run of edits to a field, a `press` of any other key, and a `select` or `upload` of a choice. */
export class FieldGestures {
  #editing: { field: Element; action: Action } | undefined;
  /** The key that is down: one that writes, or one that was told as a press. */
  #key: 'writes' | 'pressed' | undefined;

  constructor(private readonly reporter: InputReporter) {}

  /** Something else has been done, so nothing carries on. */
  interrupt(): void {
    this.#editing = undefined;
    this.#key = undefined;
  }

  onKeyDown(event: KeyboardEvent): void {
    const [key, focused] = [chordOf(event), focusedElement()];
    if (key === undefined) return;
    if (focused && writes(event, focused)) {
      this.#key = 'writes';
      this.#beforeEdit(focused);
      return;
    }
    this.#editing = undefined;
    this.#key = 'pressed';
    const element = focused === document.body ? undefined : (focused ?? undefined);
    this.reporter.start({ action: { type: 'press', key }, element });
  }

  onKeyUp(): void {
    // A field with a mask may cancel the key and set its own value.
    if (this.#key === 'writes' && this.#editing) this.#update(this.#editing.field);
    this.#key = undefined;
  }

  /** Text that is inserted or pasted comes with no key. */
  onBeforeInput(): void {
    const field = focusedElement();
    if (field && this.#key === undefined && takesText(field)) this.#beforeEdit(field);
  }

  /** A field has a new value, from the browser or from a driver's script. */
  onValue(field: Element, { isTrusted, type }: Event): void {
    const action = actionThatSets(field);
    const last = this.#editing?.field === field ? this.#editing.action : undefined;
    if (!action || (type === 'change' && JSON.stringify(action) === JSON.stringify(last))) return;
    // Text has been told as it was typed, and a key that was told as a press explains what it changes.
    if (isTrusted && (this.#key === 'pressed' || (type === 'change' && action.type === 'type'))) return;
    if (last && action.type === 'type' && (isTrusted || action.text === last.text)) this.#update(field);
    else {
      this.#editing = { field, action };
      this.reporter.startLate({ action, element: field });
    }
  }

  #beforeEdit(field: Element): void {
    if (this.#editing?.field === field && !isAllSelected(field)) return;
    const action = actionThatSets(field) as Action;
    this.#editing = { field, action };
    this.reporter.start({ action, element: field, unfinished: this.#key === 'writes' });
  }

  #update(field: Element): void {
    const action = actionThatSets(field);
    if (!action || action.text === this.#editing?.action.text) return;
    this.#editing = { field, action };
    this.reporter.carryOn({ action, element: field, unfinished: this.#key === 'writes' });
  }
}
