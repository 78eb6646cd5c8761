import { align } from './align/index.js';
import { compact } from './compact/index.js';
import { connectedComponents } from './connected-components.js';
import { domDiff } from './dom-diff/index.js';
import { ocr } from './ocr.js';
import { route } from './route/index.js';
import { similarity } from './similarity.js';

/** The operators by their names on the command line, in the order in which they run. */
export const builtInOperators = {
  'dom-diff': domDiff,
  'connected-components': connectedComponents,
  align,
  similarity,
  ocr,
  route,
  compact,
} as const;

/** What turns transitions into observations, unless `through` says otherwise. */
export function defaultChain() {
  return [domDiff(), connectedComponents(), route(), compact()] as const;
}
