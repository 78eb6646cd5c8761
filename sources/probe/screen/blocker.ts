import { elementAt, isWithin } from '../flat-tree.js';
import type { Shade } from '../mirror/shade.js';
import { TRANSPARENT } from '../read/legibility.js';
import { boxOf } from '../read/reach.js';

/** The share of the viewport's width and height that an overlay covers. */
const COVERING = 0.9;
const MOST_HIT_TESTS = 20;

/** While a modal dialog or a plain overlay blocks the page, the elements that are on top; otherwise nothing. */
export function layersOverPage(onScreen: readonly Shade[]): Shade[] | undefined {
  const floating = onScreen.filter(({ reading }) => reading?.position === 'fixed' || reading?.position === 'absolute');
  const dialog = floating.findLast((shade) => shade.element.matches('dialog:modal') && isOnTop(shade));
  if (dialog) return [dialog];
  for (const cover of floating.filter(coversViewport).reverse()) {
    if (!isExposed(cover)) continue;
    // A dialog may be an unpositioned flex item, lifted over its backdrop by a z-index.
    const lifted = new Set([...floating, ...onScreen.filter(({ element }) => element.matches('[role$=dialog]'))]);
    const above = [...lifted].filter((shade) => !shade.isWithin(cover) && !cover.isWithin(shade) && isOnTop(shade));
    const layers = [cover, ...above].filter(
      (layer, _, all) => !all.some((other) => other !== layer && layer.isWithin(other)),
    );
    if (blocksContent(cover, layers, onScreen)) return layers;
  }
  return undefined;
}

function coversViewport({ element, reading }: Shade): boolean {
  const { left, right, top, bottom } = boxOf(element);
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (width < innerWidth * COVERING || height < innerHeight * COVERING) return false;
  const { pointerEvents, backgroundColor } = getComputedStyle(element);
  return pointerEvents !== 'none' && (reading?.position === 'fixed' || backgroundColor !== TRANSPARENT);
}

function hitAtCentre({ element }: Shade): Element | null {
  const { left, right, top, bottom } = boxOf(element);
  const middle = (start: number, end: number, limit: number): number => (Math.max(start, 0) + Math.min(end, limit)) / 2;
  return elementAt(middle(left, right, innerWidth), middle(top, bottom, innerHeight));
}

function isOnTop(shade: Shade): boolean {
  return isWithin(hitAtCentre(shade), shade.element);
}

function isExposed({ element }: Shade): boolean {
  const shares = [0.08, 0.5, 0.92];
  return shares.some((x) => shares.some((y) => isWithin(elementAt(x * innerWidth, y * innerHeight), element)));
}

/** A full-size layer with nothing under it is the application itself. */
function blocksContent(cover: Shade, layers: Shade[], onScreen: readonly Shade[]): boolean {
  const hasContent = ({ reading, parts }: Shade): boolean =>
    reading?.look.fields?.control === true ||
    (reading?.look.textShown === true && parts.some((part) => part instanceof Text && /\S/.test(part.data)));
  return onScreen
    .filter((shade) => hasContent(shade) && !cover.isWithin(shade) && !layers.some((layer) => shade.isWithin(layer)))
    .slice(0, MOST_HIT_TESTS)
    .some(
      (shade) =>
        isWithin(hitAtCentre(shade), cover.element) ||
        layers.some((layer) => layer !== cover && isWithin(hitAtCentre(shade), layer.element) && coversViewport(layer)),
    );
}
