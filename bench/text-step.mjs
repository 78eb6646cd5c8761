// Times dom-diff and compact on a made-up table, with no browser. Run `npm run build` first.
import { map, Subject } from 'rxjs';
import { Between } from '../dist/model/happening.js';
import { Settings } from '../dist/model/settings.js';
import { compact, domDiff } from '../dist/operators/index.js';

const NODES_IN_A_ROW = 5;
const ROWS_IN_VIEW = 30;
const STEPS = 200;
const viewport = { width: 1280, height: 720 };
const routing = {
  route: 'text_only',
  reason: '',
  images: [],
  lines: [],
  regions: [],
  accounted: 1,
  screenshot_tokens: 0,
};

function row(n, status) {
  const cells = [`Order ${n}`, `Customer ${n}`, status].map((name, at) => ({ ref: `t${n}${at}`, role: 'cell', name }));
  const edit = { ref: `e${n}3`, role: 'button', name: 'Edit', control: true };
  return { ref: `e${n}4`, role: 'row', children: [...cells, edit] };
}

function snapshotOf(rows) {
  const tree = { ref: 'e1', role: 'page', children: [{ ref: 'e2', role: 'table', children: rows }] };
  const inView = rows.slice(0, ROWS_IN_VIEW).flatMap(({ children }) => children);
  const layout = inView.map(({ ref }) => ({ id: ref, ref, tag: 'td', box: { x: 0, y: 0, width: 99, height: 24 } }));
  return {
    state: { url: 'http://shop.test/', title: 'Orders', tree, layout, viewport, scroll: { x: 0, y: 0, ...viewport } },
  };
}

/** The milliseconds of a first look, and then of steps that each change one cell. */
function timesFor(nodes) {
  const steps = new Subject();
  steps
    .pipe(
      domDiff(),
      map((transition) => ({ ...transition, routing })),
      compact(),
    )
    .subscribe();
  const fixed = { result: { ok: true, message: '' }, between: Between.parse({}), settings: Settings.parse({}) };
  let rows = Array.from({ length: nodes / NODES_IN_A_ROW }, (_, at) => row(at + 1, 'Open'));
  let after = snapshotOf(rows);
  return Array.from({ length: STEPS }, (_, at) => {
    const before = after;
    if (at > 0) rows = rows.with(at, row(at + 1, 'Paid'));
    after = snapshotOf(rows);
    const started = performance.now();
    steps.next({ ...fixed, step: at + 1, action: { type: at === 0 ? 'observe' : 'click' }, before, after });
    return performance.now() - started;
  });
}

// The first round loads the tokenizer.
timesFor(1000);
console.table(
  [3000, 30_000, 200_000].map((nodes) => {
    const [first, ...later] = timesFor(nodes);
    const median = later.sort((a, b) => a - b)[later.length >> 1];
    return { nodes, 'first keyframe, ms': Math.round(first), 'one change, median ms': Number(median.toFixed(1)) };
  }),
);
