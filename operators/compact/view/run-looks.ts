import { groupBy } from '../../../model/sequence.js';
import type { TreeNode } from '../../../model/tree.js';
import { ownWords } from '../../wording/appearance.js';

/** More cells than this, or more to list, are a picture such as a heat map, and not things to choose from. */
const MAX_CELLS = 300;
const MAX_STRETCHES = 80;

/** The looks of many nameless controls: ` (red square: e4 e7 to e9; the rest green square)`. */
export function looksOfRun(run: readonly TreeNode[]): string {
  const kinds = [...groupBy(run, ({ appearance }) => appearance)].sort(([, a], [, b]) => b.length - a.length);
  // What has no description cannot be told as a part of the rest.
  const usual = kinds.find(([appearance]) => !appearance) ?? kinds[0];
  const [rest] = usual ?? [];
  if (kinds.length === 1) return rest ? ` (each ${ownWords(rest)})` : '';
  const others = kinds
    .filter((kind) => kind !== usual)
    .map(([words = '', nodes]) => [words, stretchesOf(nodes)] as const);
  if (run.length > MAX_CELLS || others.flatMap(([, stretches]) => stretches).length > MAX_STRETCHES)
    return ` (in ${kinds.length} colours or shapes)`;
  const lists = others.map(([words, stretches]) => `${ownWords(words)}: ${stretches.join(' ')}`);
  return ` (${[...lists, ...(rest ? [`the rest ${ownWords(rest)}`] : [])].join('; ')})`;
}

function stretchesOf(nodes: readonly TreeNode[]): string[] {
  const stretches: string[][] = [];
  for (const [at, { ref }] of nodes.entries()) {
    if (nodes[at - 1]?.ref === `e${Number(ref.slice(1)) - 1}`) stretches.at(-1)?.push(ref);
    else stretches.push([ref]);
  }
  return stretches.map((refs) => (refs.length > 2 ? `${refs[0]} to ${refs.at(-1)}` : refs.join(' ')));
}
