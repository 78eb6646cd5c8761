import type { ElementRecord } from './element-record.js';

const MAX_ELEMENTS = 2000;
const MAX_PARTS = 12;

/** The parts of the page that have come to be shown since it was last scanned for listeners. */
export class Arrivals {
  #records = new Set<ElementRecord>();

  note(record: ElementRecord): void {
    if (this.#records.size <= MAX_ELEMENTS) this.#records.add(record);
  }

  clear(): void {
    this.#records = new Set();
  }

  /** The outermost ones, or the whole document if they are many. */
  take(): Node[] {
    const records = this.#records;
    this.clear();
    if (records.size > MAX_ELEMENTS) return [document];
    const isInner = ({ parent }: ElementRecord): boolean => {
      for (let at = parent; at; at = at.parent) if (records.has(at)) return true;
      return false;
    };
    const parts = [...records].filter((it) => it.element.isConnected && !isInner(it)).map(({ element }) => element);
    return parts.length > MAX_PARTS ? [document] : parts;
  }
}
