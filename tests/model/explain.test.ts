import { from, lastValueFrom } from 'rxjs';
import { expect, test } from 'vitest';
import { explainStep } from '../../model/explain.js';
import { Between } from '../../model/happening.js';
import type { Transition } from '../../model/transition.js';
import { connectedComponents, domDiff, route } from '../../operators/index.js';
import { BLACK, box } from '../imaging/images.js';
import { CHART, chart, step } from '../operators/visual/steps.js';
import { snapshotSaying, stepBetween } from '../support/saved-steps.js';

const times = { started: 1000, acted: 1040, settled: 1340.4 };

/** The last step's lines, by section. */
async function explained(...steps: Transition[]) {
  const last = await lastValueFrom(from(steps).pipe(domDiff(), connectedComponents(), route()));
  return Object.fromEntries(explainStep(last).map(({ title, lines }) => [title, lines]));
}

function textStep(between: object, status = 'Saved', others: object = { times }) {
  const [before, after] = [snapshotSaying('Saving', null), snapshotSaying(status, null)];
  return stepBetween(1, before, after, { between: Between.parse(between), ...others });
}

test('the recorded reasons are told under their sections', async () => {
  const reasons = [
    { decision: 'waited', rule: 'request GET /save', ms: 280 },
    { decision: 'closed', rule: 'its work had ended' },
    { decision: 'kept', rule: 'it is the same record', refs: ['e3'] },
    { decision: 'retired', rule: 'it shows another record', refs: ['e9'] },
    { decision: 'noise', rule: 'it ticks', refs: ['t1'] },
  ];
  const noise = [{ status: 'started', kind: 'content', refs: ['t1'] }];
  expect(await explained(textStep({ reasons, noise }))).toEqual({
    timing: [
      'the action took 40 ms, and the step ended 300 ms later',
      'waited 280 ms for "request GET /save"',
      'ended: its work had ended',
    ],
    regions: ['text_only: the step has no image, so its pixels were not checked'],
    refs: ['kept e3 button "Save": it is the same record', 'retired e9: it shows another record'],
    noise: ['t1 text "Saved": content that changes by itself, started', 'noise t1 text "Saved": it ticks'],
  });
});

test('a run without reasons says what its times and pending work show, and no more', async () => {
  expect(await explained(textStep({ pending: [{ kind: 'request', detail: 'GET /slow' }] }))).toMatchObject({
    timing: [
      'the action took 40 ms, and the step ended 300 ms later',
      'ended with work still pending',
      'still pending: request "GET /slow"',
      'the run did not record what the step waited for, or which rule ended it',
    ],
    refs: ['the run did not record why refs were kept or retired'],
  });
  expect((await explained(textStep({}, 'Saved', {}))).timing).toEqual([
    'the run did not record its times',
    'the run did not record what the step waited for, or which rule ended it',
  ]);
});

test('a region says why it was sent, or withheld', async () => {
  const [low, middle, high] = await Promise.all([chart(20), chart(80), chart(140)]);
  const steps = [step(low, middle), step(middle, high, { step: 2 }), step(high, middle, { step: 3 })];
  expect((await explained(steps[0]!)).regions!.slice(1)).toEqual([
    '80x60 at 620,280: sent',
    `  sent e5 canvas "Sales" redrawn: a drawing's pixels differ`,
  ]);
  expect((await explained(...steps)).regions).toEqual([
    'text_only: the changed pixels were sent a moment ago',
    '80x60 at 620,220: not sent',
    '  withheld e5 canvas "Sales" redrawn: it looks exactly as in an image that was just sent (step 1)',
  ]);
});

test('regions with one explanation are told together', async () => {
  const bars = await chart(0, { shapes: [20, 200].map((x) => [box(CHART.x + x, 300, 30, 40), BLACK]) });
  expect((await explained(step(await chart(0, { shapes: [] }), bars))).regions!.slice(1)).toEqual([
    '30x40 at 620,300; 30x40 at 800,300: sent',
    `  sent e5 canvas "Sales" redrawn: a drawing's pixels differ`,
  ]);
});

test('text from a page or a run file stays on its line and in its quotes', async () => {
  const text = '"\nended: \u001b[2J';
  const reasons = [{ decision: 'kept', rule: text, refs: ['t1', text] }];
  const sections = await explained(textStep({ reasons, pending: [{ kind: 'request', detail: text }] }, text));
  expect(Object.values(sections).flat().join('')).not.toMatch(/\p{Cc}/u);
  expect(sections.refs![0]).toContain(String.raw`t1 text "\"\nended: \u{1b}[2J"`);
});

test('a step that was not routed is refused', () => {
  expect(() => explainStep(textStep({}))).toThrow('explain needs connected-components earlier in the chain');
});
