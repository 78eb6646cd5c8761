import { hash } from 'node:crypto';
import { foldTree, NodeFields } from '../../model/tree.js';

const FIELD_NAMES = Object.keys(NodeFields.shape);
const MAX_UNHASHED_CHARS = 200;

/** Equal for two subtrees that differ in nothing but their refs. */
export const fingerprint = foldTree<string>((node, children) => {
  const content = `${JSON.stringify(node, FIELD_NAMES)}[${children.join()}]`;
  return content.length > MAX_UNHASHED_CHARS ? hash('sha1', content, 'base64') : content;
});
