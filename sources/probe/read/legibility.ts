// Detects text that is rendered but unreadable.

import { pseudoStyle } from './pseudo.js';

export const TRANSPARENT = 'rgba(0, 0, 0, 0)';
const MIN_FONT_PX = 2;
const MIN_INDENT_PX = -500;
/** Colours this close on every channel look the same. */
const MAX_CHANNEL_DIFFERENCE = 6;
const MAX_SIBLINGS = 200;
const MEDIA = 'img, svg, canvas, video, iframe, object, embed';
const MAX_CACHED_COLOURS = 256;

const knownColours = new Map<string, number[]>();

/** A plain colour, and the element that paints it. */
export interface Backdrop {
  colour: string;
  element: Element;
}

/** What an element's ancestors put behind its text, or nothing when that is a picture or is not opaque. */
export function backdropOf(
  element: Element,
  style: CSSStyleDeclaration,
  behind: Backdrop | undefined,
): Backdrop | undefined {
  if (style.backgroundImage !== 'none') return undefined;
  const colour = style.backgroundColor;
  if (colour !== TRANSPARENT) return colour.startsWith('rgb(') ? { colour, element } : undefined;
  if (element !== document.documentElement) return behind;
  // In an older Chromium, touching `top` opens a second world of our name there, which is then taken for its probe's.
  const isTop = location.ancestorOrigins.length === 0;
  return isTop && !style.colorScheme.includes('dark') ? { colour: 'rgb(255, 255, 255)', element } : undefined;
}

export function isLegible(element: Element, style: CSSStyleDeclaration, backdrop: Backdrop | undefined): boolean {
  if (element instanceof HTMLDetailsElement && !element.open) return false;
  if (Number.parseFloat(style.fontSize) < MIN_FONT_PX || Number.parseFloat(style.textIndent) < MIN_INDENT_PX)
    return false;
  if (style.contentVisibility === 'hidden') return false;
  if (element instanceof SVGElement) return true;
  const color = style.webkitTextFillColor;
  const invisible =
    /^rgba\(.*, 0(\.0[0-4]\d*)?\)$/.test(color) ||
    (backdrop !== undefined && looksAlike(color, backdrop.colour) && liesStraightOn(element, backdrop.element));
  if (!invisible) return true;
  return style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px' || isCutFromBackground(element);
}

function looksAlike(a: string, b: string): boolean {
  if (!a.startsWith('rgb(')) return false;
  const second = channelsOf(b);
  return channelsOf(a).every((channel, index) => Math.abs(channel - (second[index] ?? 0)) <= MAX_CHANNEL_DIFFERENCE);
}

function channelsOf(colour: string): number[] {
  let channels = knownColours.get(colour);
  if (!channels) {
    if (knownColours.size >= MAX_CACHED_COLOURS) knownColours.clear();
    channels = colour.slice(4, -1).split(',').map(Number);
    knownColours.set(colour, channels);
  }
  return channels;
}

/** White text is often laid over a picture or a layer that is no ancestor of it. In doubt, this says no. */
function liesStraightOn(element: Element, ground: Element): boolean {
  const box = element.getBoundingClientRect();
  const { left, right, top, bottom } = ground.getBoundingClientRect();
  const isPage = ground === document.documentElement || ground === document.body;
  if (!isPage && (box.left < left || box.right > right || box.top < top || box.bottom > bottom)) return false;
  for (let at: Element | null = element; at; at = at.parentElement) {
    const owner = at;
    if ((['::before', '::after'] as const).some((which) => pseudoStyle(owner, which)?.position === 'absolute'))
      return false;
    if (at === ground) return true;
    const siblings = [...(at.parentElement?.children ?? [])].filter((sibling) => sibling !== owner);
    if (siblings.length > MAX_SIBLINGS || siblings.some((sibling) => paintsBehind(sibling, box))) return false;
  }
  return false;
}

function paintsBehind(element: Element, box: DOMRect): boolean {
  const { left, right, top, bottom, height } = element.getBoundingClientRect();
  const overlaps = left < box.right - 1 && right > box.left + 1 && top < box.bottom - 1 && bottom > box.top + 1;
  // An empty box may hold layers that are placed by position.
  if (!overlaps && height > 0) return false;
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const paints =
    backgroundColor !== TRANSPARENT ||
    backgroundImage !== 'none' ||
    element.shadowRoot !== null ||
    element.matches(MEDIA);
  return (overlaps && paints) || [...element.children].some((child) => paintsBehind(child, box));
}

/** Gradient text is transparent, over a background that is clipped to it. */
function isCutFromBackground(element: Element): boolean {
  for (let at: Element | null = element; at; at = at.parentElement) {
    if (getComputedStyle(at).backgroundClip.includes('text')) return true;
  }
  return false;
}
