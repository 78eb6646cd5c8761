import { idOf, renderedParent } from '../flat-tree.js';
import type { Cause } from '../protocol.js';
import { complainedAbout, isFormField } from '../read/fields.js';
import { namedBy } from '../read/name.js';
import { noteOldAttribute } from '../read/secret-fields.js';
import { noteOwnRestyle } from '../screen/restless.js';
import type { Depth, Mirror } from './mirror.js';
import { type Shade, strongerCause } from './shade.js';
import { StyleWatch } from './style-watch.js';

const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
/** Until the document is first read, a record of each node that the parser adds would only slow it down. */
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
const LARGEST_REREAD = 1500;
/** How many elements each screen reading audits in turn, to catch what nothing else has. */
const AUDITED_EACH_TIME = 2000;
const MOST_TOUCHED = 2000;
const DEPTH_RANK: Record<Depth, number> = { own: 0, children: 1, deep: 2 };

export interface WatcherHost {
  /** Who is running just now. */
  cause(): Cause;
  onDirty(): void;
  onRefusedAgain(message: string): void;
  signal: AbortSignal;
}

/** Collects every sign that part of the page has changed, and has the mirror read those parts again. */
export class Watcher {
  /** What has changed since `resetAftermath`. */
  aftermath = { changed: false, touched: new Set<string>() };
  readonly #observer = new MutationObserver((records) => this.#note(records, this.host.cause()));
  readonly #roots = new Set<ShadowRoot>();
  readonly #styles = new StyleWatch();
  #dirty = new Map<Shade, { depth: Depth; cause: Cause }>();
  #audited: Iterator<Shade> | undefined;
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
    // A row may be known by what is in its fields, and script changes that with no event.
    for (const shade of this.mirror.formFields) this.mirror.audit(shade, 'unknown');
  }

  /** The probe itself is about to change the page on the agent's behalf. */
  notePress(): void {
    this.#pointerOnly = false;
  }

  resetAftermath(): void {
    this.takeRecords();
    this.aftermath = { changed: false, touched: new Set() };
  }

  takeRecords(): void {
    const records = this.#observer.takeRecords();
    if (records.length > 0) this.#note(records, 'unknown');
  }

  mark(node: Node, depth: Depth, cause: Cause): Shade | undefined {
    const shade = this.#nearestShade(node);
    if (!shade) return undefined;
    const known = this.#dirty.get(shade);
    const deeper = known && DEPTH_RANK[known.depth] > DEPTH_RANK[depth] ? known.depth : depth;
    this.#dirty.set(shade, { depth: deeper, cause: strongerCause(known?.cause, cause) });
    if (!known) this.#markNamedBy(node, cause);
    return shade;
  }

  /** Reads what is known to have changed. */
  update(): void {
    this.takeRecords();
    if (!this.mirror.root) this.#observer.observe(document, OBSERVED);
    this.mirror.startPass();
    const dirty = [...this.#dirty].map(([shade, mark]) => ({ shade, ...mark }));
    this.#dirty = new Map();
    // Parents first, since an element is read in the light of what its parent hands down.
    for (const { shade, depth, cause } of dirty.sort((a, b) => a.shade.level - b.shade.level)) {
      if (depth === 'deep') this.#rereadOrAudit(shade, cause);
      else this.mirror.reread(shade, depth, cause);
      this.mirror.markStale(shade, cause);
    }
  }

  /** Looks, off screen too, for the changes that fire no event. Call after `update`. */
  search(): void {
    const { mirror } = this;
    const { sheets, elements } = this.#styles.check();
    if (sheets && mirror.root) this.#rereadOrAudit(mirror.root, 'unknown');
    for (const element of elements) {
      const shade = mirror.shadeOf(element);
      if (shade) this.#rereadOrAudit(shade, 'unknown');
    }
    for (const shade of [...mirror.formFields, ...mirror.hidden]) mirror.audit(shade, 'unknown');
    for (let count = Math.min(AUDITED_EACH_TIME, mirror.all.size); count > 0; count--) {
      let next = this.#audited?.next();
      if (!next || next.done) {
        this.#audited = mirror.all.values();
        next = this.#audited.next();
      }
      if (!next.done) mirror.audit(next.value, 'unknown');
    }
  }

  #rereadOrAudit(shade: Shade, cause: Cause): void {
    if (shade.size <= LARGEST_REREAD) {
      this.mirror.reread(shade, 'deep', cause);
      return;
    }
    this.mirror.reread(shade, 'children', cause);
    const pending = shade.children;
    for (let next = pending.pop(); next; next = pending.pop()) {
      this.mirror.audit(next, cause);
      for (const child of next.children) pending.push(child);
    }
  }

  #note(records: MutationRecord[], cause: Cause): void {
    const byPointer = this.#pointerOnly || Boolean(this.#pointerEvent?.eventPhase);
    const restyling = cause === 'self' ? 'self' : byPointer ? 'pointer' : 'action';
    let last: MutationRecord | undefined;
    for (const record of records) {
      const { target, type, attributeName, oldValue } = record;
      if (type === 'attributes' && target instanceof Element) {
        if (attributeName && target.getAttribute(attributeName) === oldValue) continue;
        noteOldAttribute(target, attributeName, oldValue);
      } else if (target === last?.target && type === last.type) continue;
      last = record;
      const shade = this.mark(target, type === 'attributes' ? 'deep' : 'children', cause);
      if (shade && (type === 'attributes' || shade.element instanceof SVGElement)) {
        shade.restyledAt = { ...shade.restyledAt, [restyling]: this.mirror.serial };
        if (cause === 'self') noteOwnRestyle(shade.element);
      }
      if (shade && this.aftermath.touched.size < MOST_TOUCHED) this.aftermath.touched.add(idOf(shade.element));
    }
    if (!last) return;
    if (cause !== 'self') this.aftermath.changed = true;
    this.host.onDirty();
  }

  #nearestShade(node: Node): Shade | undefined {
    const { head } = document;
    for (let at: Node | null = node instanceof ShadowRoot ? node.host : node; at; at = renderedParent(at)) {
      // Changes in the head reach the page only through style sheets, which are checked by themselves.
      if (at === head) return undefined;
      const shade = at instanceof Element ? this.mirror.shadeOf(at) : undefined;
      if (shade) return shade;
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
    // What ends a transition is whatever started it.
    const cause = event.type.endsWith('end') ? (this.mirror.shadeOf(target)?.cause ?? 'unknown') : this.host.cause();
    this.mark(target, 'deep', cause);
    this.host.onDirty();
  };

  readonly #onInvalid = (event: Event): void => {
    const [target] = event.composedPath();
    if (!(target instanceof Element)) return;
    // The browser focuses the field whose message it shows; a silent checkValidity() does not.
    setTimeout(() => {
      if (event.defaultPrevented || !target.matches(':focus, :user-invalid')) return;
      const shown = this.mirror.shadeOf(target)?.reading?.look.fields?.message;
      const isRepeat = isFormField(target) && shown === target.validationMessage;
      if (isRepeat && target.matches(':focus')) this.host.onRefusedAgain(shown);
      complainedAbout.add(target);
      this.mark(target, 'own', 'action');
      this.aftermath.changed = true;
    });
  };

  readonly #onPointer = (event: Event): void => {
    this.#pointerEvent = event;
  };

  readonly #onPress = (): void => this.notePress();
}
