// What an importer gives: another tool's recording in our words, as yet with no refs and with its secrets in clear.
import type { Action } from '../../model/action.js';
import type { Box, Size } from '../../model/geometry.js';
import type { BrowserEvent } from '../../model/happening.js';
import type { ImageHandle } from '../../model/image.js';
import type { ScrollPosition } from '../../model/layout.js';
import type { Tab } from '../../model/state.js';
import type { NodeFields } from '../../model/tree.js';

export interface ForeignNode {
  fields: NodeFields;
  children: ForeignNode[];
  box?: Box;
  /** The recorder's own id for the element, if it keeps one from state to state. */
  identity?: string;
  focused?: boolean;
  /** A field for a password, a card or a one-time code. */
  secret?: boolean;
}

export interface ForeignPage {
  url: string;
  title: string;
  /** The same for as long as one document is shown. */
  document: string;
  nodes: ForeignNode[];
  viewport: Size;
  scroll: ScrollPosition;
  tabs?: Tab[];
  /** What its secret fields hold. */
  secrets: string[];
  image?: ImageHandle;
}

export interface Move {
  action: Action;
  /** What `action.target` and `action.to` meant, among the nodes of the page before. */
  target?: ForeignNode;
  to?: ForeignNode;
  /** Whether the text or key went to a secret field. Absent if the recording does not say. */
  secret?: boolean;
}

/** A step begins on the page that the one before it left. */
export interface ForeignStep {
  /** Several, where the recorder kept no state between them. */
  moves: Move[];
  /** What to call the step if it is not one action of ours. It holds nothing that was typed. */
  label: string;
  error?: string;
  events: BrowserEvent[];
  before: ForeignPage;
  after: ForeignPage;
}

export interface Recording {
  metadata: Record<string, unknown>;
  /** Reads the steps, from the start each time. */
  steps(): AsyncIterable<ForeignStep>;
  close?(): void;
}

export function* nodesIn(nodes: readonly ForeignNode[]): Generator<ForeignNode> {
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    for (const child of node.children.toReversed()) stack.push(child);
  }
}
