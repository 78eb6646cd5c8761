import { idOf } from '../flat-tree.js';
import type { ElementRecord } from '../mirror/element-record.js';
import type { Mirror } from '../mirror/mirror.js';

/** Remembers what was on screen, to tell what has vanished from what has only been scrolled away. */
export class PastScreens {
  readonly #screens = new Map<number, { record: ElementRecord; texts: Text[] }[]>();

  /** Notes this reading's screen, and returns the ids on that of reading `since` that are no longer rendered. */
  vanished(mirror: Mirror, since: number, serial: number, onScreen: readonly ElementRecord[]): string[] {
    const past = this.#screens.get(since) ?? [];
    for (const key of this.#screens.keys()) if (key !== since) this.#screens.delete(key);
    this.#screens.set(
      serial,
      onScreen.map((record) => ({
        record,
        texts: record.parts.filter((part): part is Text => part instanceof Text && /\S/.test(part.data)),
      })),
    );
    return past.flatMap(({ record: { id }, texts }) => {
      const now = mirror.all.get(id);
      const lost = texts
        .filter((text) => !now?.reading?.look.textShown || !text.isConnected || !/\S/.test(text.data))
        .map(idOf);
      return now?.shown ? lost : [id, ...lost];
    });
  }
}
