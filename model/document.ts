import type { PageState } from './state.js';

/** Where the recorder kept no tree, only the address can tell. */
export function isSameDocument(before: PageState, after: PageState): boolean {
  if (before.positional_refs || after.positional_refs) return before.url.split('#')[0] === after.url.split('#')[0];
  return before.tree.ref === after.tree.ref;
}

/** Another document for certain, and so told afresh. A new address alone may be a route within one page. */
export function isNewDocument(before: PageState, after: PageState): boolean {
  return !after.positional_refs && !isSameDocument(before, after);
}
