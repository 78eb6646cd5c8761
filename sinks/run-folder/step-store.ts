import fs from 'node:fs/promises';
import path from 'node:path';
import { bytesOf } from '../../imaging/bytes.js';
import type { ImageHandle } from '../../model/image.js';
import { type ErrorLog, type SnapshotFiles, STEPS_FILE, type StepRow } from '../../model/run.js';
import type { PageState, Snapshot } from '../../model/state.js';
import { stepName } from '../../model/text.js';
import type { Transition } from '../../model/transition.js';
import { linkOrCopy } from './files.js';
import { flatLists, NO_ERRORS, withErrorsOf } from './flat-state.js';

/** Writes steps one at a time. A state or an image that it has written before becomes a hard link. */
export class StepStore {
  readonly #folder: string;
  readonly #images = new WeakMap<ImageHandle, string>();
  readonly #states = new WeakMap<PageState, { pointer: string; image?: ImageHandle; errors: ErrorLog }>();
  #errors = NO_ERRORS;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async add(transition: Transition): Promise<void> {
    // What operators add is left out, since replay works it out again.
    const { format_version: _v, settings: _s, diff: _d, pixels: _p, routing: _r, ...evidence } = transition;
    const stem = `steps/${stepName(transition.step)}`;
    const before = await this.#storeSnapshot(transition.before, `${stem}_before`);
    this.#errors = withErrorsOf(transition.between.events, this.#errors);
    const after = await this.#storeSnapshot(transition.after, `${stem}_after`);
    // The row goes last: whenever the process dies, every row's files are whole.
    const row: StepRow = { ...evidence, before, after };
    await fs.appendFile(this.#file(STEPS_FILE), `${JSON.stringify(row)}\n`);
  }

  async #storeSnapshot({ state, image, nearest_image, ...others }: Snapshot, stem: string): Promise<SnapshotFiles> {
    const screenshot = image ? await this.#storeImage(image, `${stem}.png`) : null;
    const nearest = nearest_image && {
      nearest_screenshot: await this.#storeImage(nearest_image, `${stem}_nearest.png`),
    };
    const pointer = `${stem}.json`;
    const errors = this.#errors;
    const stored = this.#states.get(state);
    if (stored && stored.image === image && stored.errors === errors) {
      await linkOrCopy(this.#file(stored.pointer), this.#file(pointer));
    } else {
      const { url, title, ...rest } = state;
      const content = { url, title, ...flatLists(state), ...errors, screenshot, metadata: {}, ...rest };
      await fs.writeFile(this.#file(pointer), JSON.stringify(content));
      this.#states.set(state, { pointer, image, errors });
    }
    return { ...others, screenshot, ...nearest, state: pointer };
  }

  async #storeImage(image: ImageHandle, pointer: string): Promise<string> {
    const stored = this.#images.get(image);
    if (stored) await linkOrCopy(this.#file(stored), this.#file(pointer));
    else await fs.writeFile(this.#file(pointer), await bytesOf(image));
    this.#images.set(image, pointer);
    return pointer;
  }

  #file(pointer: string): string {
    return path.join(this.#folder, pointer);
  }
}
