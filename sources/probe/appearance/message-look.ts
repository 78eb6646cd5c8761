// How new words are drawn. Node decides from this whether they tell of an error.
import type { Finder } from '../act/finder.js';
import { closest, renderedChildren, renderedParent } from '../flat-tree.js';
import type { SemanticNode } from '../mirror/element-record.js';
import type { MessageLook, Tone } from '../protocol.js';
import { iconName } from '../read/icon.js';
import { pseudoStyle } from '../read/pseudo.js';
import { channelsOf } from './channels.js';
import { brandColours, isTint, toneOf } from './tone.js';

const MAX_LEVELS = 6;
const MAX_BOX_HEIGHT = 500;
const MAX_BOX_PARTS = 80;
/** A toast that is used again keeps its title. A box with more old words than this is part of the page. */
const MAX_OLD_CHARS = 12;
const MAX_ICON_SIZE = 100;
const MIN_LEGEND_COLOURS = 4;
const MAX_PILL = { width: 200, height: 36 };
const MAX_FIELD_GAP = 32;
const FIELDS = 'input:not([type=hidden], [type=submit], [type=button]), select, textarea, [role=combobox]';
const CONTROLS = 'button, a[href], [role=button]';
const ERROR_CLASS = /(?:^|[\s_-])(?:errors?|invalid)(?:$|[\s_-]|list|note|m(?:sg|essage))/i;
const ICON_TONES: [RegExp, Tone][] = [
  [/\b(?:error|(?:x|xmark|times|close) (?:circle|octagon)|circle (?:x|xmark))\b/, 'error'],
  [/\b(?:check|success)\b/, 'success'],
];
/** These are red whatever the news. */
const RED_BY_NATURE = /\b(?:heart|favou?rite|trash|delete|bell|pin|pdf|flag)\b/;

/** Looks at the nodes of one document. `fresh` are the ids of all that came with them. */
export class MessageLooks {
  #isBrand: ((colour: string) => boolean) | undefined;

  constructor(
    private readonly finder: Finder,
    private readonly tree: ReadonlyMap<string, SemanticNode>,
    private readonly fresh: ReadonlySet<string>,
  ) {}

  of(id: string): MessageLook {
    const target = this.finder.target(id);
    if (!target) return {};
    const lead = target.texts ? leadingText(target.texts) : longestTextIn(target.element);
    const element = (lead && renderedParent(lead)) ?? target.element;
    const boxes = target.element.matches(`${FIELDS}, ${CONTROLS}`) ? [target.element] : this.#boxesAround(element);
    const surface = boxes.at(-1) ?? element;
    const style = getComputedStyle(surface);
    const icon = iconIn(surface, element);
    const colours = {
      text: getComputedStyle(element).color,
      box: [style.backgroundColor, ...bordersOf(style)].find(toneOf),
      icon: icon.colour,
    };
    const look: MessageLook = {};
    for (const part of ['text', 'box', 'icon'] as const) {
      const colour = colours[part];
      const tone = colour && toneOf(colour);
      if (!tone) continue;
      this.#isBrand ??= brandColours();
      if (!this.#isBrand(colour)) look[part] = tone;
      else if (tone === 'error') look.brandRed = true;
    }
    const { width, height } = surface.getBoundingClientRect();
    const field = fieldBeside(surface);
    return {
      ...look,
      icon: look.icon ?? icon.named,
      tinted: toneOf(style.backgroundColor) !== undefined && isTint(style.backgroundColor),
      errorClass: boxes.some((it) => ERROR_CLASS.test(it.getAttribute('class') ?? '')),
      announced: closest(element, (it) => it.matches('[role=alert], [aria-live=assertive]')) !== undefined,
      floats: hasSurface(style) && floats(surface),
      pill: hasSurface(style) && width <= MAX_PILL.width && height <= MAX_PILL.height,
      besideText: (look.box ? [surface] : boxes).some(standsBesideText),
      field: field && this.finder.ownNodeId(field),
    };
  }

  /** From the words outward, up to the first box that is drawn or the last that holds little else. */
  #boxesAround(element: Element): Element[] {
    const boxes = [element];
    for (let at = element; boxes.length < MAX_LEVELS && !hasSurface(getComputedStyle(at)); ) {
      const parent = renderedParent(at);
      if (!parent || parent === document.body || parent.getBoundingClientRect().height > MAX_BOX_HEIGHT) break;
      const nodes = this.finder.nodesIn(parent).flatMap((id) => this.tree.get(id) ?? []);
      if (this.#oldChars(nodes) > MAX_OLD_CHARS) break;
      boxes.push(parent);
      at = parent;
    }
    return boxes;
  }

  #oldChars(nodes: SemanticNode[]): number {
    let chars = 0;
    for (const { id, fields, children, owner } of nodes) {
      if (owner.field && fields.control) return Number.POSITIVE_INFINITY;
      const isWritten = fields.role === 'text' || /\p{L}/u.test(owner.element.textContent ?? '');
      if (children.length > 0) chars += this.#oldChars(children);
      else if (isWritten && !this.fresh.has(id)) chars += fields.name?.length ?? 0;
      if (chars > MAX_OLD_CHARS) break;
    }
    return chars;
  }
}

/** The part of a line that sets its tone: a coloured heading such as "Error:", or else the longest. */
function leadingText(texts: Text[]): Text | undefined {
  const [first] = texts;
  const parent = first && renderedParent(first);
  if (parent && /[:：!！]\s*$/.test(first.data) && toneOf(getComputedStyle(parent).color)) return first;
  return texts.toSorted((a, b) => b.data.trim().length - a.data.trim().length)[0];
}

function longestTextIn(element: Element): Text | undefined {
  const texts = partsOf(element).flatMap((part) => renderedChildren(part).filter((it) => it instanceof Text));
  return leadingText(texts.filter(({ data }) => /\S/.test(data)));
}

function partsOf(element: Element): Element[] {
  const parts = [element];
  for (const part of parts) {
    if (parts.length > MAX_BOX_PARTS) break;
    for (const child of renderedChildren(part)) {
      const isShown = (it: Element): boolean => it.checkVisibility() || getComputedStyle(it).display === 'contents';
      if (child instanceof Element && !child.matches(CONTROLS) && isShown(child)) parts.push(child);
    }
  }
  return parts;
}

function bordersOf(style: CSSStyleDeclaration): string[] {
  return (['Left', 'Top', 'Right', 'Bottom'] as const).flatMap((side) =>
    style[`border${side}Width`] === '0px' ? [] : style[`border${side}Color`],
  );
}

function hasSurface(style: CSSStyleDeclaration): boolean {
  return [style.backgroundColor, ...bordersOf(style)].some((colour) => (channelsOf(colour)?.[3] ?? 0) > 0);
}

/** As a toast does, in a layer of its own. What merely lies in a fixed shell or a dialog does not. */
function floats(surface: Element): boolean {
  const layer = closest(surface, (it) => getComputedStyle(it).position === 'fixed');
  const behind = closest(renderedParent(surface), (it) => it === layer || hasSurface(getComputedStyle(it)));
  return layer === surface || (layer !== undefined && behind === layer && !hasSurface(getComputedStyle(layer)));
}

/** The first coloured mark in the box that is no control, and what the name of an icon there says. */
function iconIn(box: Element, words: Element): { colour?: string; named?: Tone } {
  const { cursor } = getComputedStyle(words);
  const parts = [...partsOf(box)];
  const swatches = parts.filter((it) => !it.textContent?.trim()).map((it) => getComputedStyle(it));
  if (new Set(swatches.filter(hasSurface).map((it) => it.backgroundColor)).size >= MIN_LEGEND_COLOURS) return {};
  let named: Tone | undefined;
  for (const part of parts) {
    const style = getComputedStyle(part);
    if (style.cursor === 'pointer' && cursor !== 'pointer') continue;
    const { width, height } = part.getBoundingClientRect();
    const text = part.textContent?.trim() ?? '';
    const isGlyph =
      text !== '' && (/icon|symbol/i.test(style.fontFamily.split(',')[0] ?? '') || /^[^\p{L}\d]+$/u.test(text));
    const isMark = (text === '' || isGlyph) && width > 0 && Math.max(width, height) <= MAX_ICON_SIZE;
    const name = isMark ? `${iconName(part)} ${text.replaceAll('_', ' ')}` : '';
    if (RED_BY_NATURE.test(name)) return {};
    named ??= ICON_TONES.find(([pattern]) => pattern.test(name))?.[1];
    const before = pseudoStyle(part, '::before');
    const colours = before ? [before.backgroundColor, ...(before.content === '""' ? [] : [before.color])] : [];
    if (isMark && part instanceof SVGGeometryElement) colours.push(style.fill, style.stroke);
    else if (isMark && part instanceof SVGUseElement) colours.push(style.fill, style.color);
    else if (isMark) colours.push(style.backgroundColor, ...bordersOf(style), ...(isGlyph ? [style.color] : []));
    const colour = colours.find(toneOf);
    if (colour) return { colour, named };
  }
  return { named };
}

/** As a cell or a badge does. */
function standsBesideText(box: Element): boolean {
  const own = box.getBoundingClientRect();
  const parent = renderedParent(box);
  return (parent ? renderedChildren(parent) : []).some((sibling) => {
    if (sibling === box || !/\p{L}/u.test(sibling.textContent ?? '')) return false;
    if (sibling instanceof Element && sibling.matches(`${CONTROLS}, ${FIELDS}, label`)) return false;
    const range = new Range();
    range.selectNode(sibling);
    const { top, bottom, height } = range.getBoundingClientRect();
    const middle = own.top + own.height / 2;
    return top < middle && middle < bottom && height <= own.height * 3;
  });
}

/** The field that names the box as its message, or that it stands right against. */
function fieldBeside(box: Element): Element | undefined {
  const own = box.getBoundingClientRect();
  const ids = [box, ...box.querySelectorAll('[id]')].map(({ id }) => id).filter(Boolean);
  const group = closest(renderedParent(box), (it) => it.querySelector(FIELDS) !== null);
  const fields = [...(group?.querySelectorAll(FIELDS) ?? [])].slice(0, MAX_BOX_PARTS);
  const names = (field: Element): boolean =>
    ['aria-errormessage', 'aria-describedby'].some((name) =>
      field
        .getAttribute(name)
        ?.split(/\s+/)
        .some((id) => ids.includes(id)),
    );
  const touches = (field: Element): boolean => {
    if (field.matches('[type=checkbox], [type=radio], [type=search]')) return false;
    const { left, right, top, bottom, width } = field.getBoundingClientRect();
    const [across, down] = [Math.max(left - own.right, own.left - right), Math.max(top - own.bottom, own.top - bottom)];
    return width > 0 && Math.min(across, down) < 0 && Math.max(across, down) <= MAX_FIELD_GAP;
  };
  return (
    fields.find(names) ??
    fields.findLast((it) => touches(it) && it.getBoundingClientRect().top <= own.bottom) ??
    fields.find(touches)
  );
}
