import { from } from 'rxjs';
import type { RunComparison } from '../../../model/comparison.js';
import { descendants } from '../../../model/tree.js';
import { diffRuns } from '../../../operators/index.js';
import { differenceLines, pairName } from '../../../sinks/comparison.js';
import { pageState, transition } from '../../../src/testing/index.js';

export const NOON = Date.UTC(2026, 2, 10, 12);

export const button = (name: string, fields = {}) => ({ role: 'button', name, control: true, ...fields });
export const field = (name: string, value?: string) => ({ role: 'textbox', name, control: true, value });
export const holding = (role: string, ...children) => ({ role, children });
export const row = (name: string, ...controls) => holding('row', { role: 'cell', name }, ...controls);

let refs = 0;

/** A page whose elements have refs that no other page has, as in another run. */
export function page(nodes, fields = {}) {
  const withRef = (node) =>
    typeof node === 'string' ? node : { ref: `e${++refs}`, ...node, children: node.children?.map(withRef) };
  return pageState(nodes.map(withRef), fields);
}

/** A click on the nth element of this name, by its ref. */
export const click = (name: string, nth = 0) => ({ type: 'click', on: [name, nth] });

/** Each step is `[action, the page after it, more of the transition]`. They end `paceMs` apart. */
export function run(start, steps, { at = NOON, paceMs = 100 } = {}) {
  let before = start;
  return steps.map(([{ on, ...action }, after = before, { result, ...more } = {} as any], index) => {
    const node = on && [...descendants(before.tree)].filter(({ name }) => name === on[0])[on[1]];
    const started = at + index * paceMs;
    const step = transition({
      step: index + 1,
      action: node ? { ...action, target: node.ref } : action,
      result: { ...(node && { target: { ref: node.ref, role: node.role, name: node.name } }), ...result },
      times: { started, acted: started, settled: started + paceMs },
      before,
      after,
      ...more,
    });
    before = after;
    return { ...step, ...more, between: step.between };
  });
}

export function compared(a, b, options = {}): RunComparison {
  let result: RunComparison | undefined;
  from<any[]>(a)
    .pipe(diffRuns(b, options))
    .subscribe((it) => {
      result = it;
    });
  return result!;
}

/** All that differs, a line each. */
export function told({ start, steps }: RunComparison): string[] {
  return [
    ...differenceLines(start).map((line) => `start ${line}`),
    ...steps.flatMap((pair) => differenceLines(pair).map((line) => `${pairName(pair)} ${line}`)),
  ];
}
