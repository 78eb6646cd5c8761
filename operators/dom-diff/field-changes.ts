import type { Change } from '../../model/diff.js';
import { differingFields, type TreeNode } from '../../model/tree.js';
import { fieldEdit } from '../wording/field.js';
import { wordsOf } from '../wording/gist.js';
import { title } from '../wording/node.js';
import { holdsText } from '../wording/roles.js';

const MAX_DETAIL_CHARS = 200;
/** These follow from a node's content, and tell the agent nothing new. */
const UNTOLD_FIELDS = new Set(['inline', 'scrollable', 'datetime']);
/** These are in one place at a time, so only where they arrive is told. */
const MOVING_FIELDS = new Set(['highlighted', 'caret_line']);

/** A cell or heading keeps plain text in its name, and anything more in children. */
export function changedForm(former: TreeNode, node: TreeNode): boolean {
  return holdsText(node) && !former.children !== !node.children && former.name !== node.name;
}

export function rewrite(former: TreeNode, node: TreeNode): Change {
  const [before, after] = [wordsOf([former]), wordsOf([node])];
  const detail = fieldEdit({ field: 'name', before, after }, MAX_DETAIL_CHARS);
  return { type: 'content_changed', detail, ref: node.ref, before, after };
}

export function fieldChanges(former: TreeNode, node: TreeNode): Change[] {
  const fields = differingFields(former, node).filter(
    (field) => !UNTOLD_FIELDS.has(field) && !(MOVING_FIELDS.has(field) && !node[field]),
  );
  return fields.map((field) => {
    const edit = { field, before: former[field], after: node[field] };
    const words = fieldEdit(edit, MAX_DETAIL_CHARS);
    if (field === 'name' && holdsText(node)) return { type: 'text_changed', detail: words, ref: node.ref, ...edit };
    const subject = title(field === 'name' ? { ...node, name: undefined } : node, 60, false);
    return {
      type: `element_${field}_changed`,
      detail: `${subject}${field === 'value' ? '' : ' '}${words}`,
      ref: node.ref,
      ...edit,
    };
  });
}
