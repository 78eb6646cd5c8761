import { z } from 'zod';
import type { FieldPath, JsonDocument } from '../model/input/json.js';
import { isRecord } from '../model/input/misspelt-key.js';
import { validated } from '../model/input/validate.js';
import { PageState } from '../model/state.js';
import { descendants, NodeFields, type TreeNode } from '../model/tree.js';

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

function readTree({ value, placeOf }: JsonDocument, previous: TreeNode | undefined): TreeNode {
  const root = value as TreeNode;
  const known = new Map<string, TreeNode>();
  if (previous) for (const node of descendants(previous)) known.set(node.ref, node);

  const parentsFirst = [root];
  for (const node of parentsFirst) {
    if (Array.isArray(node?.children)) for (const child of node.children) parentsFirst.push(child);
  }
  const twins = new Map<TreeNode, TreeNode>();
  for (const node of parentsFirst.reverse()) {
    if (Array.isArray(node?.children)) node.children = node.children.map((child) => twins.get(child) ?? child);
    const old = known.get(node?.ref);
    // Most nodes equal one that has been checked already.
    if (old && isSameNode(node, old)) twins.set(node, old);
    else if (!ShallowNode.safeParse(node).success) validated(ShallowNode, { value: node, placeOf: () => placeOf([]) });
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
