// Links that are no choice, since they lead to one place.
import type { TreeNode } from '../tree.js';
import { isCommand } from './guess.js';
import { folded, wordMatcher } from './words.js';

/** A bare `#part` may be a script's handle, and proves nothing. */
function addressOf({ role, href = '' }: TreeNode, base: string): URL | undefined {
  const isAddress = !/^[.?]?$|#(?!!?\/.)|…$/.test(href) && URL.canParse(href, base);
  const url = role === 'link' && isAddress ? new URL(href, base) : undefined;
  return url && /^(https?|file):$/.test(url.protocol) ? url : undefined;
}

/**
 * As a link in a menu and its twin on the page do. Where the address has the link's own name, and so says which record
 * is meant, one of them may spell out a parameter that the other leaves to its default, or words to highlight.
 */
export function leadToOnePlace(one: TreeNode, other: TreeNode, base: string): boolean {
  const [a, b, name] = [addressOf(one, base), addressOf(other, base), folded(one.name ?? '')];
  if (!a || !b || name !== folded(other.name ?? '')) return false;
  if (a.href === b.href) return true;
  if (a.origin + a.pathname + a.hash !== b.origin + b.pathname + b.hash || isCommand(one)) return false;
  const [fewer, more] = a.searchParams.size <= b.searchParams.size ? [a, b] : [b, a];
  const shared = [...fewer.searchParams];
  const added = [...more.searchParams].filter(([key]) => !fewer.searchParams.has(key));
  const plain = (text: string): string => text.replace(/[\s_-]+/g, ' ');
  const isIdle = (value: string): boolean =>
    /^[01]?$/.test(value) || wordMatcher(plain(value))(plain(name)) !== undefined;
  return (
    shared.every(([key, value]) => more.searchParams.get(key) === value) &&
    [a.pathname, ...shared.map(([, value]) => value)].some((it) => wordMatcher(plain(name))(plain(it))) &&
    added.every(([key, value]) => isIdle(value) && !/id$/i.test(key) && !isCommand({ ...one, name: key }))
  );
}
