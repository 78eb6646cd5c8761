import type { Address } from '../../model/capture.js';
import type { Secrets } from '../../model/secrets/secrets.js';
import type { Token } from '../../model/secrets/tokens.js';
import type { TreeNode } from '../../model/tree.js';
import type { History } from './history/index.js';
import type { Documents } from './raw-tree.js';
import type { RefLedger } from './refs/ledger.js';
import { isPaintedOver } from './screen.js';

export interface Located extends Address {
  node: TreeNode;
}

/** What actions may ask about refs, nodes and secrets. Nodes are as of the last request for the tree. */
export class TreeQuery {
  constructor(
    protected readonly documents: Documents,
    protected readonly ledger: RefLedger,
    protected readonly history: History,
    protected readonly secrets: Secrets,
  ) {}

  wasIssued(ref: string): boolean {
    return this.ledger.wasIssued(ref);
  }

  get hasSecrets(): boolean {
    return this.secrets.any;
  }

  /** Whether there is a picture on screen that may yet turn out to move by itself. */
  get needsFrames(): boolean {
    return this.history.motion.candidates.length > 0;
  }

  mask<Data>(data: Data): Data {
    return this.secrets.peek(data);
  }

  /** With matches and tokens put back. Only for finding it on the page, which must not be given it. */
  unmask(text: string): string {
    return this.secrets.tokens.unmask(this.secrets.matches.unmask(text));
  }

  tokenBehind(mask: string): Token | undefined {
    return this.secrets.tokens.behind(mask);
  }

  get hasPatterns(): boolean {
    return this.secrets.matches.any;
  }

  isNamedSecret(text: string): boolean {
    return this.secrets.named.has(text);
  }

  showsSecret(address: Address, isText: boolean): boolean {
    return isPaintedOver(this.documents.nodeAt(address), isText, this.ledger);
  }

  rootOf(document: string): TreeNode | undefined {
    return this.documents.get(document)?.root?.published;
  }

  nodeAt(address: Address): TreeNode | undefined {
    return this.documents.nodeAt(address)?.published;
  }

  /** The containers of an element, the nearest first, through frames and up to the page. */
  around(address: Address): TreeNode[] {
    return this.documents.nodeAt(address)?.parent?.lineage ?? [];
  }

  /** The node that has this ref now, whatever the agent was shown. */
  holderOf(ref: string): Located | undefined {
    const raw = this.ledger.holderOf(ref);
    return raw?.published && { document: raw.tree.key, id: raw.id, node: raw.published };
  }

  /** The same control, if it has been drawn again under another ref since the agent was last shown the page. */
  standInFor(ref: string): Located | undefined {
    const node = this.ledger.standInFor(ref);
    return node && this.holderOf(node.ref);
  }

  /** The element that the agent was shown under this ref, or else what has become of it. */
  lookUp(ref: string): Located | string {
    const { ledger } = this;
    const [raw, holder] = [ledger.holderOf(ref), this.holderOf(ref)];
    if (raw && holder) return ledger.whyRefused(raw) ?? holder;
    const decoration = ledger.decorations.get(ref);
    return decoration ? { ...decoration, node: { ref, role: 'element' } } : ledger.whyGone(ref);
  }
}
