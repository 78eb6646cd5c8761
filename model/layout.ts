import { z } from 'zod';
import { Box } from './geometry.js';

/** How far something is scrolled (`x`, `y`), and the size of all its content. */
export const ScrollPosition = Box;
export type ScrollPosition = z.infer<typeof ScrollPosition>;

/** One element, or one DOM text node, that is on screen. It is what ties pixels to the tree. */
export const LayoutEntry = z.object({
  /** The same for as long as the DOM node lives. A re-rendered node has a new id, though it may keep its ref. */
  id: z.string(),
  /** The id of the nearest enclosing entry, which comes earlier in the list. */
  parent: z.string().optional(),
  /** `#text`, or the element as in CSS: `div#bar`, `span.dot`. It comes from the page, so quote it. */
  tag: z.string(),
  /**
   * The tree node that this is, or that this text is part of. An element that is not in the tree (a bar, a dot) is
   * given a ref here once it has appeared, moved, or changed size or paint.
   */
  ref: z.string().optional(),
  /** The whole border box, which may reach beyond the viewport. */
  box: Box,
  /** What is left of `box` when a scroller, a frame or another clipping ancestor cuts it. */
  clip: Box.optional(),
  /** A hash of the computed styles that decide how an element looks, leaving out its place and size. */
  paint: z.number().optional(),
  /** It draws something of its own: a background, a border, a shadow, generated content or a native widget. */
  filled: z.literal(true).optional(),
  /** Its background hides whatever lies under its box, but for rounded corners. */
  opaque: z.literal(true).optional(),
  /**
   * Its rank in the painting order of its own document, in this state: a higher layer lies over a lower one. Default 0.
   * Text is in its parent's layer.
   */
  layer: z.number().optional(),
  /** How far beyond `box` the dark part of its shadow reaches. */
  shadow: z.number().optional(),
  /** Its pixels can change with no trace in the tree: canvas, image, SVG, video, an unreadable frame. */
  picture: z.literal(true).optional(),
  /** It was not rendered, on or off screen, in the state before. */
  born: z.literal(true).optional(),
  hovered: z.literal(true).optional(),
  /** It is the focused element. */
  focused: z.literal(true).optional(),
  /**
   * Why its attributes (class, style, data-*, or anything inside an SVG) differ from the state before: the action
   * proper, only the pointer or the focus arriving or leaving, or the page's own background work.
   */
  restyled: z.enum(['action', 'pointer', 'self']).optional(),
  /** How its colours and lettering differ from the state before, in our own words: `turned red and underlined`. */
  became: z.string().optional(),
  /** Its pixels prove nothing: it is under an endless animation, or the page changed it while the image was taken. */
  unsteady: z.literal(true).optional(),
  scroll: ScrollPosition.optional(),
});
export type LayoutEntry = z.infer<typeof LayoutEntry>;
