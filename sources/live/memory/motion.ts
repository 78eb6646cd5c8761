import { changedBoxes } from '../../../imaging/compare.js';
import { decode } from '../../../imaging/decode.js';
import { type Box, intersection, type Size } from '../../../model/geometry.js';
import type { NoiseMark } from '../../../model/happening.js';
import type { ImageHandle } from '../../../model/image.js';
import type { LayoutEntry } from '../../../model/layout.js';

/** A picture moves by itself once it has changed between this many frames with no action among them. */
const LEAST_CHANGES = 2;
/** A chart may well go on drawing for a moment after its step has closed. */
const LEAST_MOVING_MS = 700;

/** Where two images differ, in CSS pixels. */
export async function changedPlaces(before: ImageHandle, after: ImageHandle, viewport: Size): Promise<Box[]> {
  const [old, now] = await Promise.all([decode(before), decode(after)]);
  const scale = viewport.width / now.width;
  return changedBoxes(old, now).map(({ x, y, width, height }) => ({
    x: x * scale,
    y: y * scale,
    width: width * scale,
    height: height * scale,
  }));
}

/** Finds what moves by itself only in the pixels: endless animations, and pictures that change between steps. */
export class MotionWatch {
  #pictures: LayoutEntry[] = [];
  #viewport: Size | undefined;
  #lastFrame: ImageHandle | undefined;
  #comparing = false;
  #changes = new Map<string, number[]>();
  readonly #restless = new Set<string>();
  /** The refs that the agent has been told about, by layout id. */
  #announced = new Map<string, string>();

  /** Whether there is a picture on screen that may yet turn out to move. */
  get needsFrames(): boolean {
    return this.#pictures.some(({ id }) => !this.#restless.has(id));
  }

  /** A screencast frame that came while no action was under way. Frames that come during a comparison are dropped. */
  async noteIdleFrame(image: ImageHandle, time: number): Promise<void> {
    const candidates = this.#pictures.filter(({ id }) => !this.#restless.has(id));
    if (this.#comparing || candidates.length === 0 || !this.#viewport) return;
    const [before, changes] = [this.#lastFrame, this.#changes];
    this.#lastFrame = image;
    if (!before) return;
    this.#comparing = true;
    const places = await changedPlaces(before, image, this.#viewport).catch(() => []);
    this.#comparing = false;
    for (const { id, box, clip = box } of candidates) {
      if (!places.some((place) => liesWithin(place, clip))) continue;
      const times = [...(changes.get(id) ?? []), time];
      changes.set(id, times);
      if (times.length >= LEAST_CHANGES && time - (times[0] ?? time) >= LEAST_MOVING_MS) this.#restless.add(id);
    }
  }

  noteAction(): void {
    this.#lastFrame = undefined;
    this.#changes = new Map();
  }

  /**
   * Flags the restless pictures in `layout` as unsteady, and says what has started or stopped moving. `changed` is
   * where the image differs from the last one; `actedOn` is never noise.
   */
  marks(
    screen: { layout: LayoutEntry[]; viewport: Size; endless: ReadonlySet<string> },
    changed: Box[] | undefined,
    actedOn: string | undefined,
    commit: boolean,
  ): NoiseMark[] {
    const { layout, viewport, endless } = screen;
    const moving = new Map<string, string>();
    for (const entry of layout) {
      const { id, ref, box, clip = box } = entry;
      const stillNow =
        changed !== undefined && this.#announced.has(id) && !changed.some((place) => intersection(place, clip));
      if (stillNow) this.#restless.delete(id);
      if (ref === undefined || !(endless.has(id) || this.#restless.has(id))) continue;
      moving.set(id, ref);
      if (ref !== actedOn) entry.unsteady = true;
    }
    const onScreen = new Set(layout.map(({ id }) => id));
    const mark = (status: NoiseMark['status'], ref: string): NoiseMark => ({ status, kind: 'motion', refs: [ref] });
    const marks = [
      ...[...moving]
        .filter(([, ref]) => ref !== actedOn)
        .map(([id, ref]) => mark(this.#announced.has(id) ? 'ongoing' : 'started', ref)),
      ...[...this.#announced]
        .filter(([id]) => !moving.has(id) && onScreen.has(id))
        .map(([, ref]) => mark('stopped', ref)),
    ];
    for (const id of this.#restless) if (!onScreen.has(id)) this.#restless.delete(id);
    if (commit) this.#announced = moving;
    // An animation or a field over a picture would be taken for the picture's own doing.
    const others = layout.filter(({ unsteady, focused }) => unsteady || focused);
    this.#pictures = layout.filter(
      (entry) => entry.picture && !others.some((other) => other !== entry && liesWithin(other.box, entry.box)),
    );
    this.#viewport = viewport;
    return marks;
  }
}

function liesWithin(inner: Box, outer: Box): boolean {
  const shared = intersection(inner, outer);
  return shared !== undefined && shared.width * shared.height >= 0.5 * inner.width * inner.height;
}
