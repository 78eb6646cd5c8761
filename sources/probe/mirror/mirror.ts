import { renderedChildren, shadowRootOf } from '../flat-tree.js';
import type { Cause } from '../protocol.js';
import { fieldSignature } from '../read/fields.js';
import { type ElementReading, looksTheSame, ROOT_HERITAGE, readElement } from '../read/look.js';
import { forgetLabels, labelsOf } from '../read/name.js';
import { forgetPseudoHosts } from '../read/pseudo.js';
import { type ClipChain, forgetBoxes } from '../read/reach.js';
import { assemble, type Surroundings } from './assemble.js';
import { closeLines } from './lines.js';
import { type SemanticNode, Shade, semanticNode, strongerCause } from './shade.js';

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
export class Mirror implements Surroundings {
  root: Shade | undefined;
  readonly all = new Map<string, Shade>();
  /** Elements that may be drawn away from their parents. */
  readonly displaced = new Set<Shade>();
  readonly formFields = new Set<Shade>();
  /** The topmost elements that are not shown. */
  readonly hidden = new Set<Shade>();
  /** Counts screen readings. */
  serial = 1;
  readonly #shades = new WeakMap<Element, Shade>();
  readonly #listening = new WeakSet<Element>();
  #pass = 0;

  constructor(private readonly onElement: (element: Element, root: ShadowRoot | undefined) => void) {}

  shadeOf(element: Element): Shade | undefined {
    return this.#shades.get(element);
  }

  hasListener(element: Element): boolean {
    return this.#listening.has(element);
  }

  setListener(element: Element, listening: boolean): void {
    if (listening) this.#listening.add(element);
    else this.#listening.delete(element);
    const shade = this.shadeOf(element);
    if (shade) this.markStale(shade, 'unknown');
    else if (element.parentNode instanceof SVGElement) this.#rereadParentOf(element);
  }

  /** Starts a pass, in which the page is taken to stand still. */
  startPass(): void {
    this.#pass++;
    forgetBoxes();
    forgetLabels();
    forgetPseudoHosts();
    const element = document.documentElement;
    if (this.root?.element === element) return;
    if (this.root) this.#drop(this.root);
    this.root = element ? this.#create(element, undefined) : undefined;
    if (this.root) this.reread(this.root, 'deep', 'unknown');
  }

  reread(shade: Shade, depth: Depth, cause: Cause): void {
    if (shade.readDeepIn === this.#pass || (depth === 'own' && shade.readIn === this.#pass)) return;
    if (this.all.get(shade.id) !== shade) return;
    const old = shade.reading;
    this.#readOwn(shade, cause);
    const { reading } = shade;
    const deep = depth === 'deep' || !old || !reading || !handsDownTheSame(old, reading);
    if (deep) shade.readDeepIn = this.#pass;
    if (deep || depth === 'children') this.#readParts(shade, deep, cause);
    if (depth !== 'own') this.markStale(shade, cause);
  }

  /** Reads the element again if a cheap look says that it has changed. */
  audit(shade: Shade, cause: Cause): void {
    if (shade.readIn !== this.#pass && fingerprintOf(shade) !== shade.fingerprint) this.reread(shade, 'deep', cause);
  }

  /** Attaching a shadow root fires no mutation. */
  noticeShadowRoot(shade: Shade): void {
    if (shade.reading && shadowRootOf(shade.element) !== shade.shadowRoot) this.reread(shade, 'children', 'unknown');
  }

  markStale(shade: Shade, cause: Cause): void {
    for (let at: Shade | undefined = shade; at; at = at.parent) {
      const stronger = strongerCause(at.stale, cause);
      if (at.stale === stronger && at !== shade) return;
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

  #assemble(shade: Shade): void {
    let size = 1;
    for (const part of shade.parts) {
      if (!(part instanceof Shade)) continue;
      if (part.stale) this.#assemble(part);
      size += part.size;
    }
    shade.size = size;
    shade.cause = shade.stale ?? 'unknown';
    shade.stale = undefined;
    shade.pieces = assemble(shade, this);
  }

  #readOwn(shade: Shade, cause: Cause): void {
    if (shade.readIn === this.#pass) return;
    shade.readIn = this.#pass;
    const { element, reading: old } = shade;
    const wasShown = shade.shown;
    shade.fingerprint = fingerprintOf(shade);
    const hasBox = !shade.fingerprint.startsWith(BOXLESS);
    const reading = readElement(element, shade.parent?.reading?.heritage ?? ROOT_HERITAGE, hasBox);
    shade.reading = reading;
    if (shade.shown && !wasShown) shade.shownAt = this.serial;
    include(this.displaced, shade, reading !== undefined && reading.position !== 'flow');
    include(this.hidden, shade, !shade.shown && shade.parent?.shown !== false);
    if (old && reading && looksTheSame(old.look, reading.look)) return;
    if (old || reading) this.markStale(shade, cause);
    if (shade.field) this.#markLabelsStale(element, cause);
  }

  #markLabelsStale(field: Element, cause: Cause): void {
    for (const label of labelsOf(field)) {
      const shade = this.shadeOf(label);
      if (shade) this.markStale(shade, cause);
    }
  }

  #readParts(shade: Shade, deep: boolean, cause: Cause): void {
    const { element } = shade;
    const old = shade.parts;
    const open = shade.reading !== undefined && !CONTENT_NOT_SHOWN.has(element.localName);
    shade.shadowRoot = shadowRootOf(element);
    if (open) this.onElement(element, shade.shadowRoot);
    shade.parts = [];
    for (const node of open ? renderedChildren(element) : []) {
      if (node instanceof Text) {
        shade.parts.push(node);
      } else if (node instanceof Element && this.#isWorthReading(node)) {
        const known = this.shadeOf(node);
        const stays = known?.parent === shade;
        if (known && !stays) this.#drop(known);
        const child = stays ? known : this.#create(node, shade);
        shade.parts.push(child);
        if (deep || !stays) this.reread(child, 'deep', cause);
      }
    }
    if (old.length === 0) return;
    const kept = new Set(shade.parts);
    for (const part of old) if (part instanceof Shade && !kept.has(part)) this.#drop(part);
  }

  #isWorthReading(element: Element): boolean {
    if (NEVER_RENDERED.has(element.localName)) return false;
    if (!(element instanceof SVGElement) || SVG_WITH_CONTENT.has(element.localName)) return true;
    return element.hasAttribute('role') || element.hasAttribute('onclick') || this.hasListener(element);
  }

  #rereadParentOf(element: Element): void {
    const parent = element.parentElement && this.shadeOf(element.parentElement);
    if (parent) this.reread(parent, 'children', 'unknown');
  }

  #create(element: Element, parent: Shade | undefined): Shade {
    const shade = new Shade(element, parent);
    this.#shades.set(element, shade);
    this.all.set(shade.id, shade);
    if (shade.field) this.formFields.add(shade);
    return shade;
  }

  #drop(shade: Shade): void {
    // An element that moved already has a newer record.
    if (this.all.get(shade.id) === shade) {
      this.all.delete(shade.id);
      this.#shades.delete(shade.element);
    }
    for (const set of [this.displaced, this.formFields, this.hidden]) set.delete(shade);
    if (shade.field) this.#markLabelsStale(shade.element, 'unknown');
    for (const part of shade.parts) if (part instanceof Shade) this.#drop(part);
  }
}

function include<T>(set: Set<T>, item: T, included: boolean): void {
  if (included) set.add(item);
  else set.delete(item);
}

function fingerprintOf({ element, field }: Shade): string {
  const state = field ? fieldSignature(field) : element.shadowRoot ? 'host' : '';
  return element.checkVisibility(VISIBILITY) ? `+${state}` : `${element.checkVisibility() ? '~' : BOXLESS}${state}`;
}

function handsDownTheSame({ heritage: a }: ElementReading, { heritage: b }: ElementReading): boolean {
  return (
    a.veiled === b.veiled &&
    a.shown === b.shown &&
    a.struck === b.struck &&
    a.hasWords === b.hasWords &&
    a.pointer === b.pointer &&
    a.arranges === b.arranges &&
    clipsTheSame(a.flowClip, b.flowClip) &&
    clipsTheSame(a.absoluteClip, b.absoluteClip) &&
    clipsTheSame(a.fixedClip, b.fixedClip)
  );
}

function clipsTheSame(a: ClipChain, b: ClipChain): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return a.element === b.element && a.x === b.x && a.y === b.y;
}
