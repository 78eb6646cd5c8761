import type { Address } from '../../model/capture.js';
import type { TreeNode } from '../../model/tree.js';
import { type RawNode, RawTree } from './raw-tree.js';
import type { RefLedger } from './refs/ledger.js';

const MAX_CLOSED_DOCUMENTS = 100;

/** The trees of the documents that are open, in every frame and tab. */
export class Documents {
  readonly #open = new Map<string, RawTree>();
  /** Closed since the last publication. A frame's refs may yet be handed on to its next document. */
  readonly #closed: RawTree[] = [];

  constructor(private readonly ledger: RefLedger) {}

  get(key: string | undefined): RawTree | undefined {
    return this.#open.get(key ?? '');
  }

  nodeAt({ document, id }: Address): RawNode | undefined {
    return this.get(document)?.get(id);
  }

  open(key: string): RawTree {
    const tree = this.get(key) ?? new RawTree(key);
    this.#open.set(key, tree);
    return tree;
  }

  close(key: string): void {
    const tree = this.open(key);
    this.#open.delete(key);
    tree.clear();
    if (this.#closed.push(tree) > MAX_CLOSED_DOCUMENTS) this.ledger.forget(this.#closed.shift()?.takeBuried() ?? []);
  }

  /** A main frame's tree with those of its frames in it, as the probes last sent them. */
  publish(key: string | undefined): TreeNode | undefined {
    const main = this.get(key);
    if (!main?.root) return undefined;
    const frames = [...this.#open.values()].filter(({ tab }) => tab === main.tab);
    for (const frame of frames) this.#embed(frame);
    const tree = this.ledger.publish(main.root, main.url);
    for (const raw of [...this.#closed.splice(0), ...frames]) this.ledger.forget(raw.takeBuried());
    return tree;
  }

  /** Either side of the link may have been replaced. */
  #embed({ owner, root }: RawTree): void {
    const element = owner && this.nodeAt(owner);
    if (!element || !root || element.embedded === root) return;
    element.embedded = root;
    root.parent = element;
    element.touch();
  }
}
