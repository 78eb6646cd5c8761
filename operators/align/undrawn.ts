import { flatColour } from '../../imaging/colours.js';
import { inImage, type Pixels } from '../../imaging/pixels.js';
import type { Rules } from '../../model/rules.js';
import type { Frames } from '../visual/frames.js';
import { type Item, isText } from './item.js';
import type { Scene } from './scene.js';
import { isHidden } from './stacking.js';

const MIN_TEXTS = 8;
const MAX_SAMPLES = 24;
const MIN_MISSING_SHARE = 0.75;

/** Why the image before is not of the page that the agent was told about. The step is then treated as a keyframe is. */
export const UNDRAWN_RULES: Rules<[Scene, Frames]> = {
  // A load that reaches the cap can be read long after its last frame.
  'the page was read before the browser had drawn it': (scene, frames) => {
    const texts = scene.items.filter((item) => isText(item) && item.before && item.after);
    if (texts.length < MIN_TEXTS) return false;
    const samples = texts.filter((_, at) => at % Math.ceil(texts.length / MAX_SAMPLES) === 0);
    const isFlat = (image: Pixels, box: Item['seenAfter']) => {
      const within = box && inImage(box, image, scene.viewport);
      return !!within && !!flatColour(image, within);
    };
    const missing = samples.filter(
      (item) =>
        isFlat(frames.before, item.seenBefore) &&
        !isFlat(frames.after, item.seenAfter) &&
        !isHidden(item, scene, 'before'),
    );
    return missing.length >= MIN_MISSING_SHARE * samples.length;
  },
};
