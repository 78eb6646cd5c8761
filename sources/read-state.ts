import { z } from 'zod';
import type { FieldPath, JsonDocument } from '../model/input/json.js';
import { isRecord } from '../model/input/misspelt-key.js';
import { fieldError, validated } from '../model/input/validate.js';
import { PageState } from '../model/state.js';
import { quoted } from '../model/text.js';
import { descendants, NodeFields, type TreeNode } from '../model/tree.js';

/** Five times the largest page that the tests observe. */
const MAX_TREE_NODES = 1_000_000;
/** Live trees stop nesting at 150 levels a frame, and imports at 1,024. Not far past this, JSON.stringify overflows. */
const MAX_TREE_DEPTH = 2048;

// A recursive schema would overflow the stack on a deep page, so the tree is checked a node at a time.
const ShallowNode = NodeFields.extend({ ref: z.string(), children: z.array(z.unknown()).optional() });
const ShallowState = PageState.extend({ tree: z.unknown() });

/** The part of a document at `key`, whose errors still name the right line. */
export function partOf(document: JsonDocument, ...keys: FieldPath): JsonDocument {
  return {
    value: keys.reduce((value, key) => (isRecord(value) ? value[key as string] : undefined), document.value),
    placeOf: (field) => `${document.placeOf([...keys, ...field])}: ${keys.join('.')}`,
  };
}

/** A stored `PageState`. As in a live session, its tree shares with `previous` every subtree that is the same. */
export function readState(document: JsonDocument, previous: PageState | undefined): PageState {
  const state = validated(ShallowState, document);
  return { ...state, tree: readTree(partOf(document, 'tree'), previous?.tree) };
}

export function refuseOversizedTree(nodes: number, document: JsonDocument): void {
  if (nodes > MAX_TREE_NODES) throw fieldError(document, [], 'the page has more than 1,000,000 nodes');
}

/** The nodes of a tree that has not been checked yet, parents first. */
function nodesWithinLimits(root: TreeNode, document: JsonDocument): TreeNode[] {
  const nodes = [root];
  for (let start = 0, depth = 1; start < nodes.length; depth++) {
    if (depth > MAX_TREE_DEPTH) throw fieldError(document, [], 'the page is more than 2,048 nodes deep');
    for (const end = nodes.length; start < end; start++) {
      const children = nodes[start]?.children;
      if (Array.isArray(children)) for (const child of children) nodes.push(child);
    }
    refuseOversizedTree(nodes.length, document);
  }
  return nodes;
}

function readTree(document: JsonDocument, previous: TreeNode | undefined): TreeNode {
  const { value, placeOf } = document;
  const root = value as TreeNode;
  const known = new Map<string, TreeNode>();
  if (previous) for (const node of descendants(previous)) known.set(node.ref, node);

  const refs = new Set<string>();
  const twins = new Map<TreeNode, TreeNode>();
  for (const node of nodesWithinLimits(root, document).reverse()) {
    if (Array.isArray(node?.children)) node.children = node.children.map((child) => twins.get(child) ?? child);
    const old = known.get(node?.ref);
    // Most nodes equal one that has been checked already.
    if (old && isSameNode(node, old)) twins.set(node, old);
    else if (!ShallowNode.safeParse(node).success) validated(ShallowNode, { value: node, placeOf: () => placeOf([]) });
    // Operators find a node's parent by its ref, and would go round in circles.
    if (refs.has(node.ref)) throw fieldError(document, [], `two nodes have the ref ${quoted(node.ref, 40)}`);
    refs.add(node.ref);
  }
  return twins.get(root) ?? root;
}

/** Children are compared by identity, since theirs have been shared first. */
function isSameNode(node: TreeNode, old: TreeNode): boolean {
  const keys = Object.keys(node) as (keyof TreeNode)[];
  return keys.length === Object.keys(old).length && keys.every((key) => isSameValue(node[key], old[key]));
}

function isSameValue(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
