import { isTellingShape } from '../appearance/scene.js';
import { forgetStrengths } from '../appearance/seen-colour.js';
import { renderedChildren, shadowRootOf } from '../flat-tree.js';
import { markedPieces } from '../lists/marks.js';
import type { Cause } from '../protocol.js';
import { fieldSignature } from '../read/fields.js';
import { type ElementReading, looksTheSame, ROOT_STATE, readElement } from '../read/look.js';
import { forgetLabels, labelsOf } from '../read/name.js';
import { forgetPseudoHosts } from '../read/pseudo.js';
import { type ClipChain, forgetBoxes } from '../read/reach.js';
import { isTitledShape } from '../read/role.js';
import { Arrivals } from './arrivals.js';
import { assemble, type PageLookup } from './assemble.js';
import { ElementRecord, type SemanticNode, semanticNode, strongerCause } from './element-record.js';
import { closeLines } from './lines.js';

/** How much to read again: the element, also its list of children, or all that it holds. */
export type Depth = 'own' | 'children' | 'deep';

const NEVER_RENDERED = new Set(['head', 'script', 'style', 'template', 'noscript', 'link', 'meta', 'title', 'defs']);
const CONTENT_NOT_SHOWN = new Set([
  'input',
  'select',
  'textarea',
  'canvas',
  'video',
  'audio',
  'iframe',
  'frame',
  'object',
  'progress',
  'meter',
]);
const SVG_WITH_CONTENT = new Set(['svg', 'g', 'a', 'text', 'tspan', 'textPath', 'foreignObject', 'switch']);
const BOXLESS = '-';
const VISIBILITY = { opacityProperty: true, visibilityProperty: true };

/** A record of every rendered element, from which only the parts that changed are read and put together again. */
export class Mirror implements PageLookup {
  root: ElementRecord | undefined;
  readonly all = new Map<string, ElementRecord>();
  /** Elements that may be drawn away from their parents. */
  readonly displaced = new Set<ElementRecord>();
  /** Those that cut off, or scroll, what is too tall for them. */
  readonly clippers = new Set<ElementRecord>();
  readonly formFields = new Set<ElementRecord>();
  /** The topmost elements that are not shown. */
  readonly hidden = new Set<ElementRecord>();
  readonly arrivals = new Arrivals();
  /** Counts screen readings. */
  serial = 1;
  readonly #records = new WeakMap<Element, ElementRecord>();
  readonly #listening = new WeakSet<Element>();
  #pass = 0;

  constructor(
    private readonly onElement: (element: Element, root: ShadowRoot | undefined) => void,
    private readonly onRead: (record: ElementRecord, cause: Cause) => void,
  ) {}

  recordOf(element: Element): ElementRecord | undefined {
    return this.#records.get(element);
  }

  hasListener(element: Element): boolean {
    return this.#listening.has(element);
  }

  setListener(element: Element, listening: boolean): void {
    if (listening) this.#listening.add(element);
    else this.#listening.delete(element);
    const record = this.recordOf(element);
    if (record) this.markStale(record, 'unknown');
    else if (element.parentNode instanceof SVGElement) this.#rereadParentOf(element);
  }

  /** Starts a pass, in which the page is taken to stand still. */
  startPass(): void {
    this.#pass++;
    forgetBoxes();
    forgetLabels();
    forgetStrengths();
    forgetPseudoHosts();
    const element = document.documentElement;
    if (this.root?.element === element) return;
    if (this.root) this.#drop(this.root);
    this.root = element ? this.#create(element, undefined) : undefined;
    if (this.root) this.reread(this.root, 'deep', 'unknown');
  }

  reread(record: ElementRecord, depth: Depth, cause: Cause): void {
    // One shape more or less can make a scene of a drawing, or a drawing of a scene.
    const drawing = record.element instanceof SVGElement && record.element.ownerSVGElement;
    const outer = drawing && depth !== 'own' && this.recordOf(drawing);
    if (outer) this.reread(outer, 'own', cause);
    if (record.readDeepIn === this.#pass || (depth === 'own' && record.readIn === this.#pass)) return;
    if (this.all.get(record.id) !== record) return;
    const old = record.reading;
    this.#readOwn(record, cause);
    const { reading } = record;
    const deep = depth === 'deep' || !old || !reading || !passesOnSameState(old, reading);
    if (deep) record.readDeepIn = this.#pass;
    if (deep || depth === 'children') this.#readParts(record, deep, cause);
    if (depth !== 'own') this.markStale(record, cause);
  }

  /** Reads the element again if a cheap look says that it has changed. */
  audit(record: ElementRecord, cause: Cause): void {
    if (record.readIn !== this.#pass && fingerprintOf(record) !== record.fingerprint)
      this.reread(record, 'deep', cause);
  }

  /** An audit of the fields' values alone, which asks nothing of the styles. */
  auditValues(): void {
    for (const record of this.formFields) {
      // A fingerprint is one character for visibility, and then the field's signature.
      if (record.field && fieldSignature(record.field) !== record.fingerprint.slice(1)) this.audit(record, 'unknown');
    }
  }

  /** Attaching a shadow root fires no mutation. */
  noticeShadowRoot(record: ElementRecord): void {
    if (record.reading && shadowRootOf(record.element) !== record.shadowRoot)
      this.reread(record, 'children', 'unknown');
  }

  markStale(record: ElementRecord, cause: Cause): void {
    for (let at: ElementRecord | undefined = record; at; at = at.parent) {
      const stronger = strongerCause(at.stale, cause);
      if (at.stale === stronger && at !== record) return;
      at.stale = stronger;
    }
  }

  /** The semantic tree. It is the same object for as long as nothing has changed. */
  tree(previous: SemanticNode | undefined): SemanticNode | undefined {
    const { root } = this;
    if (!root || (previous?.owner === root && !root.stale)) return root && previous;
    this.#assemble(root);
    const { nodes } = closeLines(root, root.pieces);
    const [only] = nodes;
    const isBareGroup = nodes.length === 1 && only?.fields.role === 'group' && Object.keys(only.fields).length === 1;
    return semanticNode('page', root, { role: 'page' }, isBareGroup ? only.children : nodes);
  }

  /** Puts together a part of the page, or all of it, ahead of the next tree. */
  assembleUnder(record: ElementRecord): void {
    const { stale } = record;
    if (!stale) return;
    this.#assemble(record);
    // That is how `tree` knows that the last one is out of date.
    if (record === this.root) record.stale = stale;
  }

  /** Makes new records of all that these hold, whose ids have changed. */
  rebuild(records: ReadonlySet<ElementRecord>): void {
    this.startPass();
    for (const record of records) {
      for (const child of record.children) this.#drop(child);
      record.parts = [];
    }
    for (const record of records) this.reread(record, 'deep', 'unknown');
  }

  #assemble(record: ElementRecord): void {
    const bold = record.reading?.look.bold;
    let size = 1;
    let texts = bold === undefined ? 0 : 1;
    let boldTexts = bold ? 1 : 0;
    for (const part of record.parts) {
      if (!(part instanceof ElementRecord)) continue;
      if (part.stale) this.#assemble(part);
      size += part.size;
      texts += part.texts;
      boldTexts += part.boldTexts;
    }
    record.size = size;
    record.texts = texts;
    record.boldTexts = boldTexts;
    record.cause = record.stale ?? 'unknown';
    record.stale = undefined;
    record.pieces = markedPieces(record, () => assemble(record, this));
  }

  #readOwn(record: ElementRecord, cause: Cause): void {
    if (record.readIn === this.#pass) return;
    record.readIn = this.#pass;
    const { element, reading: old } = record;
    const wasShown = record.shown;
    record.fingerprint = fingerprintOf(record);
    const hasBox = !record.fingerprint.startsWith(BOXLESS);
    const reading = readElement(record, record.parent?.reading?.inherited ?? ROOT_STATE, hasBox);
    record.reading = reading;
    if (record.shown && !wasShown) {
      record.shownAt = this.serial;
      this.arrivals.note(record);
    }
    include(this.displaced, record, reading !== undefined && reading.position !== 'flow');
    const clip = reading?.inherited.flowClip;
    include(this.clippers, record, typeof clip === 'object' && clip.element === element && clip.y !== 'visible');
    include(this.hidden, record, !record.shown && record.parent?.shown !== false);
    if (old && reading && looksTheSame(old.look, reading.look)) return;
    if (old || reading) this.markStale(record, cause);
    if (record.field) this.#markLabelsStale(element, cause);
  }

  #markLabelsStale(field: Element, cause: Cause): void {
    for (const label of labelsOf(field)) {
      const record = this.recordOf(label);
      if (record) this.markStale(record, cause);
    }
  }

  #readParts(record: ElementRecord, deep: boolean, cause: Cause): void {
    const { element } = record;
    const old = record.parts;
    this.onRead(record, cause);
    const open = record.reading !== undefined && !CONTENT_NOT_SHOWN.has(element.localName);
    record.shadowRoot = shadowRootOf(element);
    if (open) this.onElement(element, record.shadowRoot);
    record.parts = [];
    for (const node of open ? renderedChildren(element) : []) {
      if (node instanceof Text) {
        record.parts.push(node);
      } else if (node instanceof Element && this.#isWorthReading(node, record)) {
        const known = this.recordOf(node);
        const stays = known?.parent === record;
        if (known && !stays) this.#drop(known);
        const child = stays ? known : this.#create(node, record);
        record.parts.push(child);
        if (deep || !stays) this.reread(child, 'deep', cause);
      }
    }
    if (old.length === 0) return;
    const kept = new Set(record.parts);
    for (const part of old) if (part instanceof ElementRecord && !kept.has(part)) this.#drop(part);
  }

  #isWorthReading(element: Element, parent: ElementRecord): boolean {
    if (NEVER_RENDERED.has(element.localName)) return false;
    if (!(element instanceof SVGElement) || SVG_WITH_CONTENT.has(element.localName)) return true;
    if (isTitledShape(element) || isTellingShape(element, parent.reading?.inherited.drawing)) return true;
    return element.hasAttribute('role') || element.hasAttribute('onclick') || this.hasListener(element);
  }

  #rereadParentOf(element: Element): void {
    const parent = element.parentElement && this.recordOf(element.parentElement);
    if (parent) this.reread(parent, 'children', 'unknown');
  }

  #create(element: Element, parent: ElementRecord | undefined): ElementRecord {
    const record = new ElementRecord(element, parent);
    this.#records.set(element, record);
    this.all.set(record.id, record);
    if (record.field) this.formFields.add(record);
    return record;
  }

  #drop(record: ElementRecord): void {
    // An element that moved already has a newer record.
    if (this.all.get(record.id) === record) {
      this.all.delete(record.id);
      this.#records.delete(record.element);
    }
    for (const set of [this.displaced, this.clippers, this.formFields, this.hidden]) set.delete(record);
    if (record.field) this.#markLabelsStale(record.element, 'unknown');
    for (const part of record.parts) if (part instanceof ElementRecord) this.#drop(part);
  }
}

function include<T>(set: Set<T>, item: T, included: boolean): void {
  if (included) set.add(item);
  else set.delete(item);
}

function fingerprintOf({ element, field }: ElementRecord): string {
  const state = field ? fieldSignature(field) : element.shadowRoot ? 'host' : '';
  return element.checkVisibility(VISIBILITY) ? `+${state}` : `${element.checkVisibility() ? '~' : BOXLESS}${state}`;
}

function passesOnSameState({ inherited: a }: ElementReading, { inherited: b }: ElementReading): boolean {
  return (
    a.invisible === b.invisible &&
    a.shown === b.shown &&
    a.struck === b.struck &&
    a.hasWords === b.hasWords &&
    a.pointer === b.pointer &&
    a.arranges === b.arranges &&
    a.drawing === b.drawing &&
    clipsTheSame(a.flowClip, b.flowClip) &&
    clipsTheSame(a.absoluteClip, b.absoluteClip) &&
    clipsTheSame(a.fixedClip, b.fixedClip)
  );
}

function clipsTheSame(a: ClipChain, b: ClipChain): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return a.element === b.element && a.x === b.x && a.y === b.y;
}
