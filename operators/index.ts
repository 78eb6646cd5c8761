export { applyPatch } from '../model/patch.js';
export { align } from './align/index.js';
export { builtInOperators, defaultChain } from './built-in.js';
export { type CompactOptions, compact, type RenderedPage, renderPage } from './compact/index.js';
export { connectedComponents } from './connected-components.js';
export { domDiff } from './dom-diff/index.js';
export { ocr } from './ocr.js';
export { route } from './route/index.js';
export { similarity } from './similarity.js';
