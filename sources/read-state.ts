import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { FieldPath, JsonDocument } from '../model/input/json.js';
import { isRecord } from '../model/input/misspelt-key.js';
import { validated } from '../model/input/validate.js';
import { PageState } from '../model/state.js';
import { descendants, fieldsOf, NodeFields, type TreeNode } from '../model/tree.js';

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

function readTree({ value: root, placeOf }: JsonDocument, previous: TreeNode | undefined): TreeNode {
  const parentsFirst = [root as TreeNode];
  for (const node of parentsFirst) {
    if (!ShallowNode.safeParse(node).success) validated(ShallowNode, { value: node, placeOf: () => placeOf([]) });
    for (const child of node.children ?? []) parentsFirst.push(child);
  }
  if (!previous) return root as TreeNode;

  const known = new Map(Array.from(descendants(previous), (node) => [node.ref, node]));
  const twins = new Map<TreeNode, TreeNode>();
  for (const node of parentsFirst.reverse()) {
    if (node.children) node.children = node.children.map((child) => twins.get(child) ?? child);
    const old = known.get(node.ref);
    if (old && isSameNode(node, old)) twins.set(node, old);
  }
  return twins.get(root as TreeNode) ?? (root as TreeNode);
}

function isSameNode(node: TreeNode, old: TreeNode): boolean {
  return (
    node.children?.length === old.children?.length &&
    (node.children ?? []).every((child, index) => child === old.children?.[index]) &&
    isDeepStrictEqual(fieldsOf(node), fieldsOf(old))
  );
}
