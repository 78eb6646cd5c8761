import { defaultChain } from '../../operators/index.js';
import { compactRun } from '../../src/compact-run.js';
import { pageState, transition } from '../../src/testing/index.js';
import { savedRun } from './saved-steps.js';

export const GOAL = 'Begin, add milk, add bread, then pay.';

/** A compacted run with no images, in which each click brings the next button: e1, e2 and so on. */
export async function wizardRun({
  labels = ['Begin', 'Add milk', 'Add bread', 'Pay'],
  goal = GOAL,
  ...options
}: any = {}) {
  const buttons = labels.map((name, at) => ({ ref: `e${at + 1}`, role: 'button', name, control: true }));
  const pageWith = (count) => pageState(['Corner shop, open on every day of the week', ...buttons.slice(0, count)]);
  const steps = buttons.map(({ ref, role, name }, at) =>
    transition({
      step: at + 1,
      action: { type: 'click', target: name },
      result: { target: { ref, role, name } },
      before: pageWith(at + 1),
      after: pageWith(at + 2),
    }),
  );
  const folder = await savedRun(steps, [], { metadata: { goal }, ...options });
  await compactRun(folder, { through: defaultChain() });
  return folder;
}
