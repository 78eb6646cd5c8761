import { elementAt, isWithin } from '../flat-tree.js';
import type { ElementRecord } from '../mirror/element-record.js';
import { TRANSPARENT } from '../read/legibility.js';
import { boxOf } from '../read/reach.js';

/** The share of the viewport's width and height that an overlay covers. */
const MIN_COVERED_SHARE = 0.9;
const MAX_HIT_TESTS = 20;

/** While a modal dialog or a plain overlay blocks the page, the elements that are on top; otherwise nothing. */
export function layersOverPage(onScreen: readonly ElementRecord[]): ElementRecord[] | undefined {
  const floating = onScreen.filter(({ reading }) => reading?.position === 'fixed' || reading?.position === 'absolute');
  const dialog = floating.findLast((record) => record.element.matches('dialog:modal') && isOnTop(record));
  if (dialog) return [dialog];
  for (const cover of floating.filter(coversViewport).reverse()) {
    if (!isExposed(cover)) continue;
    // A dialog may be an unpositioned flex item, lifted over its backdrop by a z-index.
    const lifted = new Set([...floating, ...onScreen.filter(({ element }) => element.matches('[role$=dialog]'))]);
    const above = [...lifted].filter((record) => !record.isWithin(cover) && !cover.isWithin(record) && isOnTop(record));
    const layers = [cover, ...above].filter(
      (layer, _, all) => !all.some((other) => other !== layer && layer.isWithin(other)),
    );
    if (blocksContent(cover, layers, onScreen)) return layers;
  }
  return undefined;
}

function coversViewport({ element, reading }: ElementRecord): boolean {
  const { left, right, top, bottom } = boxOf(element);
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (width < innerWidth * MIN_COVERED_SHARE || height < innerHeight * MIN_COVERED_SHARE) return false;
  // A backdrop may be an empty box in a positioned wrapper.
  const boxes = element.childElementCount === 1 && !element.textContent ? [element, ...element.children] : [element];
  const isTinted = boxes.some((it) => getComputedStyle(it).backgroundColor !== TRANSPARENT);
  return getComputedStyle(element).pointerEvents !== 'none' && (reading?.position === 'fixed' || isTinted);
}

function hitAtCentre({ element }: ElementRecord): Element | null {
  const { left, right, top, bottom } = boxOf(element);
  const middle = (start: number, end: number, limit: number): number => (Math.max(start, 0) + Math.min(end, limit)) / 2;
  return elementAt(middle(left, right, innerWidth), middle(top, bottom, innerHeight));
}

function isOnTop(record: ElementRecord): boolean {
  return isWithin(hitAtCentre(record), record.element);
}

function isExposed({ element }: ElementRecord): boolean {
  const shares = [0.08, 0.5, 0.92];
  return shares.some((x) => shares.some((y) => isWithin(elementAt(x * innerWidth, y * innerHeight), element)));
}

/** A full-size layer with nothing under it is the application itself. */
function blocksContent(cover: ElementRecord, layers: ElementRecord[], onScreen: readonly ElementRecord[]): boolean {
  const hasContent = ({ reading, parts }: ElementRecord): boolean =>
    reading?.look.fields?.control === true ||
    (reading?.look.textShown === true && parts.some((part) => part instanceof Text && /\S/.test(part.data)));
  return onScreen
    .filter(
      (record) => hasContent(record) && !cover.isWithin(record) && !layers.some((layer) => record.isWithin(layer)),
    )
    .slice(0, MAX_HIT_TESTS)
    .some(
      (record) =>
        isWithin(hitAtCentre(record), cover.element) ||
        layers.some(
          (layer) => layer !== cover && isWithin(hitAtCentre(record), layer.element) && coversViewport(layer),
        ),
    );
}
