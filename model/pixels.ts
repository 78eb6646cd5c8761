import { z } from 'zod';
import { Box } from './geometry.js';
import { ImageHandle } from './image.js';

/** A place where pixels changed. When it has a crop, `bbox` is the crop's own box. */
export const VisualRegion = z.looseObject({
  bbox: Box,
  kind: z.string(),
  crop_path: z.string().nullish(),
  area_pct: z.number(),
  element_ref: z.string().nullish(),
  element_role: z.string().nullish(),
  element_name: z.string().nullish(),
  overlap_pct: z.number(),
  ocr_text: z.string().nullish(),
});
export type VisualRegion = z.infer<typeof VisualRegion>;

/** What `connected-components` adds to a transition, and `align`, `similarity` and `ocr` refine. */
export const PixelDiff = z.looseObject({
  /** False when the step lacks an image, so that nothing is known of its pixels. */
  checked: z.boolean(),
  regions: z.array(VisualRegion),
  /** The share of the viewport that changed. */
  raw_changed_pct: z.number(),
  /** The share that changed and that the text does not explain. */
  changed_pct: z.number(),
  ssim_score: z.number().optional(),
  phash_distance: z.number().optional(),
});
export type PixelDiff = z.infer<typeof PixelDiff>;

export const Route = z.enum(['text_only', 'crop_with_context', 'full_screenshot']);
export type Route = z.infer<typeof Route>;

/** An image for the model. `path` is where a run folder keeps it, relative to the run. */
export const SentImage = z.object({ path: z.string(), image: ImageHandle, tokens: z.number() });
export type SentImage = z.infer<typeof SentImage>;

/** What `route` adds to a transition. */
export const Routing = z.looseObject({
  route: Route,
  reason: z.string(),
  images: z.array(SentImage),
  /** Finished lines for the observation's text: what each image shows, and what was read from pixels. */
  lines: z.array(z.string()),
  /** The regions that the text does not explain, each with its crop if it has one. */
  regions: z.array(VisualRegion),
  /** The share of the changed pixels, from 0 to 1, that the text explains or an image shows. */
  accounted: z.number(),
  /** The price of one whole screenshot, for the baseline. */
  screenshot_tokens: z.number(),
});
export type Routing = z.infer<typeof Routing>;
