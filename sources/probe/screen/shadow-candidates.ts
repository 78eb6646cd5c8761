import { shadowRootOf } from '../flat-tree.js';
import type { ElementRecord } from '../mirror/element-record.js';
import { boxOf } from '../read/reach.js';

const POSSIBLE_HOSTS = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** Script cannot see a closed shadow root, so this keeps a short list of elements for CDP to check. */
export class ShadowCandidates {
  #waiting = new Set<Element>();
  /** The size that each element had when it was last listed. */
  readonly #listedAt = new WeakMap<Element, string>();

  get size(): number {
    return this.#waiting.size;
  }

  add(element: Element): void {
    if (POSSIBLE_HOSTS.test(element.localName) && !shadowRootOf(element)) this.#waiting.add(element);
  }

  /** For each element that is read: custom elements, and those with a size and nothing in them to give them one. */
  consider(element: Element): void {
    if (element.localName.includes('-') || (!element.hasChildNodes() && boxOf(element).height > 0))
      this.#addOnce(element);
  }

  /** For each element on screen, since a host with slots looks like any other element. */
  considerOnScreen({ element, parts }: ElementRecord): void {
    this.#addOnce(element, parts.length === 0 || element.localName.includes('-'));
  }

  take(): Element[] {
    const elements = [...this.#waiting].filter(({ isConnected }) => isConnected);
    this.#waiting = new Set();
    return elements;
  }

  #addOnce(element: Element, againIfResized = true): void {
    const { width, height } = boxOf(element);
    const size = `${width}x${height}`;
    const listedAt = this.#listedAt.get(element);
    if (listedAt === size || (listedAt !== undefined && !againIfResized)) return;
    this.#listedAt.set(element, size);
    this.add(element);
  }
}
