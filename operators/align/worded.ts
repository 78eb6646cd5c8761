// Restylings that their caption tells in full.
import { isOnlyRecoloured } from '../../imaging/colours.js';
import { boundsOf, scaledOut } from '../../imaging/pixels.js';
import { area, intersection, padded } from '../../model/geometry.js';
import type { Rules } from '../../model/rules.js';
import type { Frames } from '../visual/frames.js';
import { type Item, isText, wasRepainted, wasReplaced } from './item.js';

/** Of the viewport. What is larger holds things whose colours the words do not give. */
const MAX_SHARE = 0.1;
const BORDER_PX = 3;
const OVERFLOW_PX = 12;
const MAX_CORNER_PX = 12;

/** For an element whose new look the probe has put into words. */
export const WORDED_RULES: Rules<[Item, Frames]> = {
  'only its colours changed, and the caption names them': (item, { before, after, scale }) => {
    const { change, seenAfter, entry } = item;
    if (item.children.some(hasNewsOfItsOwn)) return false;
    // An arrow after the words may overflow their box. A new fill ends at the border, so there only the inside can be judged.
    const isOfText = /^text turned [a-z ]+$/.test(entry.became ?? '') && !entry.became?.includes(' and ');
    const margin = isOfText ? OVERFLOW_PX : -BORDER_PX;
    const inside = seenAfter && intersection(scaledOut(padded(seenAfter, margin), scale), boundsOf(after));
    if (change !== 'still' || !inside || area(entry.box) > (MAX_SHARE * area(after)) / scale ** 2) return false;
    const corner = Math.floor(Math.min(MAX_CORNER_PX * scale, inside.width / 4, inside.height / 4));
    return isOnlyRecoloured(before, after, inside, corner);
  },
  'it is only words, and the caption names their new lettering': ({ before, after, children }) =>
    !before?.filled && !after?.filled && children.every(isText) && /bold|italic|underlined/.test(after?.became ?? ''),
};

/** The caption speaks for the parts that inherit the colour of the text, and for no others. */
function hasNewsOfItsOwn(part: Item): boolean {
  if (isText(part)) return false;
  const isRefilled = !!(part.before?.filled || part.after?.filled) && wasRepainted(part);
  return (
    isRefilled || part.holds.edit || wasReplaced(part) || part.change !== 'still' || part.children.some(hasNewsOfItsOwn)
  );
}
