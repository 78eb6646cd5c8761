import { isDeepStrictEqual } from 'node:util';
import { decode } from '../../imaging/decode.js';
import type { Size } from '../../model/geometry.js';
import type { ImageHandle } from '../../model/image.js';
import { decodeText } from '../../model/input/decode.js';
import { parseJson } from '../../model/input/json.js';
import { isRecord } from '../../model/input/misspelt-key.js';
import { validated } from '../../model/input/validate.js';
import { type ErrorLog, FlatState } from '../../model/run.js';
import type { PageState, Snapshot } from '../../model/state.js';
import { readBytes } from '../files.js';
import { readState, refuseOversizedTree } from '../read-state.js';
import { rebuildState } from './rebuild-state.js';

const USUAL_VIEWPORT: Size = { width: 1280, height: 720 };

/** A step's `before` is the last step's `after` or, when that was a scoped look, its `before`. */
const MAX_CACHED_SNAPSHOTS = 2;

interface StoredState {
  state: PageState;
  /** Of a state that was stored as flat lists. */
  errors?: ErrorLog;
}

export interface StoredSnapshot extends StoredState {
  snapshot: Snapshot;
  stateBytes: Buffer;
  imageBytes?: Buffer;
}

/** Reads a run's snapshots in order. What equals a recent one, byte for byte, is that same object again. */
export class SnapshotReader {
  #recent: StoredSnapshot[] = [];

  async read(stateFile: string, imageFile: string | undefined, extras: object): Promise<StoredSnapshot> {
    const [stateBytes, imageBytes] = await Promise.all([
      readBytes(stateFile),
      imageFile === undefined ? undefined : readBytes(imageFile),
    ]);
    const sameImage = imageBytes && this.#recent.find((old) => old.imageBytes?.equals(imageBytes));
    const image = sameImage?.snapshot.image ?? (imageFile === undefined ? undefined : { path: imageFile });
    const { state, errors } =
      this.#recent.find((old) => old.snapshot.image === image && old.stateBytes.equals(stateBytes)) ??
      (await this.#parse(stateBytes, stateFile, image));

    const fresh: Snapshot = { ...extras, state, ...(image && { image }) };
    const twin = this.#recent.find((old) => old.state === state && isDeepStrictEqual(old.snapshot, fresh));
    const stored = { snapshot: twin?.snapshot ?? fresh, state, errors, stateBytes, imageBytes };
    this.#recent = [stored, ...this.#recent].slice(0, MAX_CACHED_SNAPSHOTS);
    return stored;
  }

  async #parse(bytes: Buffer, file: string, image: ImageHandle | undefined): Promise<StoredState> {
    const document = parseJson(decodeText(bytes, file), file);
    const previous = this.#recent[0]?.state;
    if (isRecord(document.value) && 'tree' in document.value) {
      const own = Object.entries(document.value).filter(([key]) => !FLAT_ONLY_FIELDS.has(key));
      return { state: readState({ ...document, value: Object.fromEntries(own) }, previous) };
    }
    const flat = validated(FlatState, document);
    refuseOversizedTree(flat.text.length + flat.interactive.length, document);
    const { width, height } = image ? await decode(image) : (previous?.viewport ?? USUAL_VIEWPORT);
    const state = rebuildState(flat, { width, height });
    const errors = { console_errors: flat.console_errors, network_errors: flat.network_errors };
    // Each of these files names its own screenshot, so equal states differ in their bytes.
    return { state: previous && isDeepStrictEqual(state, previous) ? previous : state, errors };
  }
}

const FLAT_ONLY_FIELDS = new Set(['text', 'interactive', 'console_errors', 'network_errors', 'screenshot', 'metadata']);
