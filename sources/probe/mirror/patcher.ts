import type { WireNode, WirePatch } from '../protocol.js';
import type { SemanticNode } from './element-record.js';

/** Remembers the tree that Node has, and computes the patch to a newer one. */
export class Patcher {
  root: SemanticNode | undefined;
  readonly sent = new Map<string, SemanticNode>();

  /** Node has dropped its copy, so the next patch is the whole tree. */
  forget(): void {
    this.root = undefined;
    this.sent.clear();
  }

  patchTo(root: SemanticNode): WirePatch | undefined {
    if (root === this.root) return undefined;
    const reset = this.root === undefined;
    this.root = root;
    const nodes: WireNode[] = [];
    const reached = new Set<string>();
    const orphans: SemanticNode[] = [];
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      reached.add(node.id);
      const old = this.sent.get(node.id);
      if (old === node) continue;
      this.sent.set(node.id, node);
      const wire = difference(old, node);
      if (wire) nodes.push(wire);
      if (old && wire?.children) for (const child of old.children) orphans.push(child);
      // In reading order, which refs that are given out early then follow.
      for (const child of node.children.toReversed()) pending.push(child);
    }
    const removed: string[] = [];
    const hidden: string[] = [];
    for (let node = orphans.pop(); node; node = orphans.pop()) {
      if (reached.has(node.id) || !this.sent.delete(node.id)) continue;
      removed.push(node.id);
      if (isHidden(node)) hidden.push(node.id);
      for (const child of node.children) orphans.push(child);
    }
    if (nodes.length === 0) return undefined;
    return reset ? { reset, root: root.id, nodes, removed } : { root: root.id, nodes, removed, hidden };
  }
}

/** The records inside what is not displayed are dropped unread, so the element is asked too. */
function isHidden({ id, owner }: SemanticNode): boolean {
  return id === owner.id && owner.element.isConnected && !(owner.shown && owner.element.checkVisibility());
}

function difference(old: SemanticNode | undefined, node: SemanticNode): WireNode | undefined {
  const oldChildren = old?.children ?? [];
  const sameChildren =
    oldChildren.length === node.children.length &&
    node.children.every(({ id }, index) => id === oldChildren[index]?.id);
  const sameMarks = old && old.secret === node.secret && old.touches === node.touches;
  if (sameMarks && sameChildren && JSON.stringify(old.fields) === JSON.stringify(node.fields)) return undefined;
  const wire: WireNode = { id: node.id, fields: node.fields };
  if (!sameChildren) wire.children = node.children.map(({ id }) => id);
  if (node.secret) wire.secret = true;
  if (node.touches) wire.touches = true;
  if (old && node.owner.cause !== 'unknown') wire.cause = node.owner.cause;
  return wire;
}
