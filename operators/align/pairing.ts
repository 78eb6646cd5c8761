import type { LayoutEntry } from '../../model/layout.js';

type Layout = readonly LayoutEntry[];
/** What tells a tree node from all others in both states. Other entries have none. */
export type Identity = (entry: LayoutEntry) => string | undefined;

export function tagName(entry: LayoutEntry): string {
  return entry.tag.replace(/(?<=.)[#.].*/s, '');
}

/** Hands out entries in document order among those that share a key. */
function queues(entries: Layout, keyOf: Identity): (key: string) => LayoutEntry | undefined {
  const byKey = new Map<string, LayoutEntry[]>();
  for (const entry of entries.toReversed()) {
    const key = keyOf(entry);
    if (key !== undefined) byKey.get(key)?.push(entry) ?? byKey.set(key, [entry]);
  }
  return (key) => byKey.get(key)?.pop();
}

/**
 * For each entry after a step, the one that it was before. A page that renders its markup again makes new DOM nodes,
 * which are matched by their tree node, then as parents of what is matched, then by their order under a matched parent.
 */
export function pairEntries(before: Layout, after: Layout, identity: Identity): Map<LayoutEntry, LayoutEntry> {
  const earlier = new Map<LayoutEntry, LayoutEntry>();
  const unclaimed = new Map(before.map((entry) => [entry.id, entry]));
  const afterById = new Map(after.map((entry) => [entry.id, entry]));
  const pair = (entry: LayoutEntry, old: LayoutEntry | undefined) => {
    if (old && unclaimed.delete(old.id)) earlier.set(entry, old);
  };
  const unpaired = () => after.filter((entry) => !earlier.has(entry));
  const pairByKey = (oldKeyOf: Identity, newKeyOf: Identity) => {
    const next = queues([...unclaimed.values()], oldKeyOf);
    for (const entry of unpaired()) {
      const key = newKeyOf(entry);
      if (key !== undefined) pair(entry, next(key));
    }
  };

  for (const entry of after) pair(entry, unclaimed.get(entry.id));
  if (unclaimed.size === 0) return earlier;

  const nodeKey: Identity = (entry) => identity(entry) && `${identity(entry)} ${tagName(entry)}`;
  pairByKey(nodeKey, nodeKey);

  const isNewWrapper = (entry: LayoutEntry) => entry.born && !earlier.has(entry) && !identity(entry);
  for (const child of after.toReversed()) {
    const parent = afterById.get(child.parent ?? '');
    const oldParent = unclaimed.get(earlier.get(child)?.parent ?? '');
    if (parent && oldParent && isNewWrapper(parent) && tagName(parent) === tagName(oldParent)) pair(parent, oldParent);
  }

  pairByKey(
    (old) => (identity(old) ? undefined : `${old.parent} ${tagName(old)}`),
    (entry) => {
      const oldParent = earlier.get(afterById.get(entry.parent ?? '') ?? entry);
      return isNewWrapper(entry) && oldParent ? `${oldParent.id} ${tagName(entry)}` : undefined;
    },
  );
  return earlier;
}
