// Text that is rendered, and that still nobody can read.

export const TRANSPARENT = 'rgba(0, 0, 0, 0)';
const SMALLEST_FONT = 2;
const FAR_INDENT = -500;
/** Colours this close on every channel look the same. */
const SAME_COLOUR = 6;

/** The plain colour behind an element's text, or nothing when a picture or another layer may be there. */
export function backdropOf(
  element: Element,
  style: CSSStyleDeclaration,
  behind: string | undefined,
): string | undefined {
  if (style.backgroundImage !== 'none') return undefined;
  const own = style.backgroundColor;
  if (own !== TRANSPARENT) return own.startsWith('rgb(') && style.position === 'static' ? own : undefined;
  if (element !== document.documentElement) return behind;
  return window === top && !style.colorScheme.includes('dark') ? 'rgb(255, 255, 255)' : undefined;
}

export function isLegible(element: Element, style: CSSStyleDeclaration, backdrop: string | undefined): boolean {
  if (element instanceof HTMLDetailsElement && !element.open) return false;
  if (Number.parseFloat(style.fontSize) < SMALLEST_FONT || Number.parseFloat(style.textIndent) < FAR_INDENT)
    return false;
  if (style.contentVisibility === 'hidden') return false;
  if (element instanceof SVGElement) return true;
  const { color } = style;
  const invisible =
    /^rgba\(.*, 0(\.0[0-4]\d*)?\)$/.test(color) ||
    (backdrop !== undefined && looksAlike(color, backdrop) && !liesOverLayer(element));
  if (!invisible) return true;
  return style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px' || isCutFromBackground(element);
}

function looksAlike(a: string, b: string): boolean {
  if (!a.startsWith('rgb(')) return false;
  const [first = [], second = []] = [a, b].map((colour) => colour.slice(4, -1).split(',').map(Number));
  return first.every((channel, index) => Math.abs(channel - (second[index] ?? 0)) <= SAME_COLOUR);
}

/** White text is often laid over a picture or a layer that is a sibling, and no ancestor. */
function liesOverLayer(element: Element): boolean {
  const box = element.getBoundingClientRect();
  const overlaps = (other: Element): boolean => {
    const { left, right, top, bottom } = other.getBoundingClientRect();
    return left < box.right - 1 && right > box.left + 1 && top < box.bottom - 1 && bottom > box.top + 1;
  };
  for (let at = element; at.parentElement; at = at.parentElement) {
    const { children } = at.parentElement;
    if (getComputedStyle(at.parentElement, '::before').position !== 'static') return true;
    if (children.length > 50) continue;
    for (const sibling of children) {
      if (
        sibling !== at &&
        overlaps(sibling) &&
        (sibling.localName === 'img' || getComputedStyle(sibling).display !== 'inline')
      )
        return true;
    }
  }
  return false;
}

/** Gradient text is transparent, over a background that is clipped to it. */
function isCutFromBackground(element: Element): boolean {
  for (let at: Element | null = element; at; at = at.parentElement) {
    if (getComputedStyle(at).backgroundClip.includes('text')) return true;
  }
  return false;
}
