import type { EditWatch } from '../audit/edit-watch.js';
import { idOf, renderedParent } from '../flat-tree.js';
import type { Cause } from '../protocol.js';
import { isFormField, validatedFields } from '../read/fields.js';
import { namedBy } from '../read/name.js';
import { noteOldAttribute } from '../read/secret-fields.js';
import { noteOwnRestyle } from '../screen/spinners.js';
import type { Significance } from '../work.js';
import { type ElementRecord, strongerCause } from './element-record.js';
import type { Depth, Mirror } from './mirror.js';
import { significanceOf } from './mutations.js';
import { StyleTracker } from './style-tracker.js';

const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
/** Until the document is first read, a mutation record for each node that the parser adds would only slow it down. */
const OBSERVED_AT_FIRST = { subtree: true, attributeFilter: ['type', 'autocomplete'], attributeOldValue: true };
const STATE_EVENTS = [
  'input',
  'change',
  'toggle',
  'transitionend',
  'animationend',
  'slotchange',
  'load',
  'play',
  'pause',
];
const POINTER_AND_FOCUS_EVENTS = [
  'pointerover',
  'pointerout',
  'pointermove',
  'pointerenter',
  'pointerleave',
  'mouseover',
  'mouseout',
  'mousemove',
  'mouseenter',
  'mouseleave',
  'focus',
  'blur',
  'focusin',
  'focusout',
];
const PRESS_EVENTS = ['pointerdown', 'keydown', 'beforeinput', 'input', 'wheel'];

/** A subtree with more elements than this is audited after a change of style, and not read again. */
const MAX_REREAD_ELEMENTS = 1500;
/** How many elements each screen reading audits in turn, to catch what nothing else has. */
const AUDITS_PER_READING = 2000;
const MAX_TOUCHED_ELEMENTS = 2000;
const DEPTH_RANK: Record<Depth, number> = { own: 0, children: 1, deep: 2 };

export interface WatcherHost {
  /** Who is running just now, and has changed the page. */
  cause(change?: Significance): Cause;
  onDirty(): void;
  edits: EditWatch;
  /** All that the element holds may be restyled, and is too much to read again. */
  onLargeRestyle(record: ElementRecord, cause: Cause): void;
  onRefusedAgain(message: string): void;
  signal: AbortSignal;
}

/** Collects every sign that part of the page has changed, and has the mirror read those parts again. */
export class Watcher {
  /** What has changed since `resetChangesSinceRead`. */
  changesSinceRead = { changed: false, touched: new Set<string>() };
  readonly #observer = new MutationObserver((mutations) =>
    this.#note(mutations, this.host.cause(significanceOf(mutations))),
  );
  readonly #roots = new Set<ShadowRoot>();
  readonly #styles = new StyleTracker();
  #dirty = new Map<ElementRecord, { depth: Depth; cause: Cause }>();
  #audited: Iterator<ElementRecord> | undefined;
  #pointerEvent: Event | undefined;
  #pointerOnly = false;

  constructor(
    private readonly mirror: Mirror,
    private readonly host: WatcherHost,
  ) {
    this.#observer.observe(document, OBSERVED_AT_FIRST);
    host.signal.addEventListener('abort', () => this.#observer.disconnect());
  }

  /** Safe to repeat, which is needed after `document.open` has removed every listener. */
  listen(target: EventTarget): void {
    const options = { capture: true, passive: true, signal: this.host.signal };
    for (const type of STATE_EVENTS) target.addEventListener(type, this.#onState, options);
    target.addEventListener('invalid', this.#onInvalid, options);
    if (target instanceof ShadowRoot) return;
    for (const type of POINTER_AND_FOCUS_EVENTS) target.addEventListener(type, this.#onPointer, options);
    for (const type of PRESS_EVENTS) target.addEventListener(type, this.#onPress, options);
  }

  watchRoot(root: ShadowRoot): void {
    if (this.#roots.has(root)) return;
    this.#roots.add(root);
    this.#observer.observe(root, OBSERVED);
    this.listen(root);
  }

  /** The document and the shadow roots in it. */
  roots(): (Document | ShadowRoot)[] {
    for (const root of this.#roots) if (!root.isConnected) this.#roots.delete(root);
    return [document, ...this.#roots];
  }

  beginStep(): void {
    this.#pointerOnly = true;
    this.update();
    // A ref is checked against its row's values, which script may have changed since the last step with no event.
    this.mirror.auditValues();
  }

  /** The probe itself is about to change the page on the agent's behalf. */
  notePress(): void {
    this.#pointerOnly = false;
  }

  resetChangesSinceRead(): void {
    this.takeRecords();
    this.changesSinceRead = { changed: false, touched: new Set() };
  }

  takeRecords(): void {
    const mutations = this.#observer.takeRecords();
    if (mutations.length > 0) this.#note(mutations, 'unknown');
  }

  mark(node: Node, depth: Depth, cause: Cause): ElementRecord | undefined {
    const record = this.#nearestRecord(node);
    if (!record) return undefined;
    const known = this.#dirty.get(record);
    const deeper = known && DEPTH_RANK[known.depth] > DEPTH_RANK[depth] ? known.depth : depth;
    this.#dirty.set(record, { depth: deeper, cause: strongerCause(known?.cause, cause) });
    if (!known) this.#markNamedBy(node, cause);
    return record;
  }

  /** Reads what is known to have changed. */
  update(): void {
    this.takeRecords();
    if (!this.mirror.root) this.#observer.observe(document, OBSERVED);
    this.mirror.startPass();
    const dirty = [...this.#dirty].map(([record, mark]) => ({ record, ...mark }));
    this.#dirty = new Map();
    // Parents first, since reading an element uses the state inherited from its parent.
    for (const { record, depth, cause } of dirty.sort((a, b) => a.record.level - b.record.level)) {
      if (depth === 'deep') this.#rereadOrAudit(record, cause);
      else this.mirror.reread(record, depth, cause);
      this.mirror.markStale(record, cause);
    }
  }

  /** Looks, off screen too, for the changes that fire no event. Call after `update`. */
  search(): void {
    const { mirror } = this;
    const { sheets, elements } = this.#styles.check();
    if (sheets) this.host.edits.noteSheets();
    if (sheets && mirror.root) this.#rereadOrAudit(mirror.root, 'unknown');
    for (const element of elements) {
      const record = mirror.recordOf(element);
      if (record) this.#rereadOrAudit(record, 'unknown');
    }
    for (const record of mirror.formFields.union(mirror.hidden)) mirror.audit(record, 'unknown');
    for (let count = Math.min(AUDITS_PER_READING, mirror.all.size); count > 0; count--) {
      let next = this.#audited?.next();
      if (!next || next.done) {
        this.#audited = mirror.all.values();
        next = this.#audited.next();
      }
      if (!next.done) mirror.audit(next.value, 'unknown');
    }
  }

  #rereadOrAudit(record: ElementRecord, cause: Cause): void {
    if (record.size <= MAX_REREAD_ELEMENTS) {
      this.mirror.reread(record, 'deep', cause);
      return;
    }
    this.mirror.reread(record, 'children', cause);
    this.host.onLargeRestyle(record, cause);
    const pending = record.children;
    for (let next = pending.pop(); next; next = pending.pop()) {
      this.mirror.audit(next, cause);
      for (const child of next.children) pending.push(child);
    }
  }

  #note(mutations: MutationRecord[], cause: Cause): void {
    this.host.edits.noteMutations(mutations, cause);
    const byPointer = this.#pointerOnly || Boolean(this.#pointerEvent?.eventPhase);
    const restyling = cause === 'self' ? 'self' : byPointer ? 'pointer' : 'action';
    let last: MutationRecord | undefined;
    for (const mutation of mutations) {
      const { target, type, attributeName, oldValue } = mutation;
      if (type === 'attributes' && target instanceof Element) {
        if (attributeName && target.getAttribute(attributeName) === oldValue) continue;
        noteOldAttribute(target, attributeName, oldValue);
      } else if (target === last?.target && type === last.type) continue;
      last = mutation;
      const record = this.mark(target, type === 'attributes' ? 'deep' : 'children', cause);
      // That attribute tells of another element, and would make a field's focus ring pass for news.
      const mayRestyle = type === 'attributes' && attributeName !== 'aria-activedescendant';
      if (record && (mayRestyle || record.element instanceof SVGElement)) {
        record.restyledAt = { ...record.restyledAt, [restyling]: this.mirror.serial };
        if (cause === 'self') noteOwnRestyle(record.element);
      }
      if (record && this.changesSinceRead.touched.size < MAX_TOUCHED_ELEMENTS)
        this.changesSinceRead.touched.add(idOf(record.element));
    }
    if (!last) return;
    if (cause !== 'self') this.changesSinceRead.changed = true;
    this.host.onDirty();
  }

  #nearestRecord(node: Node): ElementRecord | undefined {
    const { head } = document;
    for (let at: Node | null = node instanceof ShadowRoot ? node.host : node; at; at = renderedParent(at)) {
      // Changes in the head reach the page only through style sheets, which are checked by themselves.
      if (at === head) return undefined;
      const record = at instanceof Element ? this.mirror.recordOf(at) : undefined;
      if (record) return record;
    }
    return undefined;
  }

  #markNamedBy(node: Node, cause: Cause): void {
    for (let at: Node | null = node; at; at = at.parentNode) {
      if (!(at instanceof Element)) continue;
      for (const named of namedBy.get(at) ?? []) this.mark(named, 'own', cause);
      if (at instanceof HTMLLabelElement && at.control) this.mark(at.control, 'own', cause);
    }
  }

  readonly #onState = (event: Event): void => {
    const [target] = event.composedPath();
    if (!(target instanceof Element)) return;
    // The end of a transition has the same cause as its start.
    const cause = event.type.endsWith('end') ? (this.mirror.recordOf(target)?.cause ?? 'unknown') : this.host.cause();
    this.mark(target, 'deep', cause);
    // A switch is read from its track, and it is the knob in it that slides.
    if (event.type === 'transitionend' && target.parentElement) this.mark(target.parentElement, 'own', cause);
    this.host.onDirty();
  };

  readonly #onInvalid = (event: Event): void => {
    const [target] = event.composedPath();
    if (!(target instanceof Element)) return;
    // The browser focuses the field whose message it shows; a silent checkValidity() does not.
    setTimeout(() => {
      if (event.defaultPrevented || !target.matches(':focus, :user-invalid')) return;
      const shown = this.mirror.recordOf(target)?.reading?.look.fields?.message;
      const isRepeat = isFormField(target) && shown === target.validationMessage;
      if (isRepeat && target.matches(':focus')) this.host.onRefusedAgain(shown);
      validatedFields.add(target);
      this.mark(target, 'own', 'action');
      this.changesSinceRead.changed = true;
    });
  };

  readonly #onPointer = (event: Event): void => {
    this.#pointerEvent = event;
    // An editor's textarea is not on screen, where the rest is read again at each step.
    const [target] = event.type.startsWith('focus') ? event.composedPath() : [];
    if (target instanceof HTMLTextAreaElement) this.mark(target, 'own', this.host.cause());
  };

  readonly #onPress = (): void => this.notePress();
}
