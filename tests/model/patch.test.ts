import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyPatch, diffTrees } from '../../model/patch.js';
import { descendants } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';
import { edited, group, page, range, reloaded, text } from '../support/made-up-pages.js';
import { treeHistories } from '../support/random-trees.js';

const lines = range(1000, 10).map((n) => text(n, `Line ${n}`));
const start = page(group(2, ...lines), group(3, text(4, 'Sum'), text(5, '7')));

describe('a patch', () => {
  it('is empty between equal trees', () => {
    expect(diffTrees(start, structuredClone(start))).toEqual({ root: 'e1', entries: [] });
  });

  it('is as small as two distant edits', () => {
    const after = edited(start, { e2: { children: [text(6, 'First'), ...lines.slice(0, -1)] } });
    expect(diffTrees(start, after).entries).toEqual([
      { op: 'splice', ref: 'e2', start: 0, remove: 0, insert: ['t6'] },
      { op: 'splice', ref: 'e2', start: 1000, remove: 1, insert: [] },
      { op: 'set', ref: 't6', fields: { role: 'text', name: 'First' } },
    ]);
  });

  it('leaves the tree before it alone, and shares what it does not touch', () => {
    const copy = structuredClone(start);
    const after = applyPatch(start, diffTrees(start, edited(start, { t5: { name: '8' } })));
    expect(start).toEqual(copy);
    expect(after.children![0]).toBe(start.children![0]);
    expect(after.children![1]!.children![1]!.name).toBe('8');
  });

  it('carries a whole new document', () => {
    expect(applyPatch(start, diffTrees(start, reloaded(start)))).toEqual(reloaded(start));
  });

  it.each([
    [{ ref: 'e3', start: 0, remove: 0, insert: ['e9999'] }, 'there is no node e9999'],
    [{ ref: 'e3', start: 2, remove: 1, insert: [] }, 'e3 has only 2 children'],
    [{ ref: 'e3', start: 0, remove: 0, insert: ['e1'] }, 'e1 would stand in two places'],
  ])('is refused when it does not fit: %j', (splice, reason) => {
    expect(() => applyPatch(start, { root: 'e1', entries: [{ op: 'splice', ...splice }] })).toThrow(reason);
  });
});

it('an index that follows a tree agrees with a fresh one, and so does the one it followed', () => {
  fc.assert(
    fc.property(treeHistories, (trees) => {
      let followed = new TreeIndex(trees[0]!);
      const refs = [...new Set(trees.flatMap((tree) => [...descendants(tree)].map(({ ref }) => ref)))];
      const places = (index: TreeIndex) =>
        index.all(refs).map((node) => [node.ref, node.name, index.parentOf(node)?.ref, index.positionOf(node)]);
      for (const tree of trees) {
        const earlier = followed;
        followed = new TreeIndex(tree, earlier);
        for (const index of [earlier, followed]) expect(places(index)).toEqual(places(new TreeIndex(index.root)));
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});
