import { expect, test } from 'vitest';
import { box, sketchedPage, text } from './sketched-page.js';

const image = { base64: 'frame' };
const SECRET = 'hunter2-swordfish';

/** The snapshot of a step that is offered a frame which came at `time`. */
function closed(page, { time = 1, isRead = true, exact = undefined as object | undefined } = {}) {
  const [role, viewport] = [
    { told: true, baseline: true },
    { width: 9, height: 9 },
  ];
  const reading = { url: '', title: '', viewport, scroll: viewport, layout: [], vanished: [] };
  const document = page.document();
  page.push({ type: 'reading', document, frames: [{ document, reading, touched: [] }] });
  const read = { painted: 0, image: exact };
  const { state: _, ...pictures } = page.push({
    type: 'checkpoint',
    role,
    document,
    url: '',
    read,
    nearest: { image, time, isRead },
  }).snapshot;
  return pictures;
}

function knowingSecret() {
  const page = sketchedPage(text('a', 'Welcome'));
  page.push({ type: 'secret', value: SECRET, kind: 'named' });
  return page;
}

test('the nearest frame stands beside a missing image, and never in its place', () => {
  const page = sketchedPage(text('a', 'Welcome'));
  expect(closed(page, { isRead: false })).toEqual({ nearest_image: image });
  expect(closed(page, { exact: { base64: 'exact' } })).toEqual({ image: { base64: 'exact' } });
});

test('once a secret is known, a frame is kept only of a tab that was read whole', () => {
  const page = knowingSecret();
  page.draw([{ id: 'p', role: 'textbox', input_type: 'password', value: SECRET }]);
  expect([closed(page), closed(page, { isRead: false })]).toEqual([{ nearest_image: image }, {}]);
});

test.each([
  ['text', text('b', `Your word is ${SECRET}`)],
  ['field', { id: 'b', role: 'textbox', value: SECRET }],
  ['row of pieces', box('b', 'group', text('c', 'hunter2-'), text('d', 'swordfish'))],
])('no frame is kept after a %s has shown a secret, until an exact picture shows another page', (_, showing) => {
  const page = knowingSecret();
  page.draw([showing]);
  page.draw([text('a', 'Gone again')]);
  expect(closed(page)).toEqual({});
  page.load([text('a', 'Next page')]);
  page.wait(5000);
  expect(closed(page, { time: 5000 })).toEqual({});
  closed(page, { exact: image });
  expect([closed(page, { time: 4999 }), closed(page, { time: 5001 })]).toEqual([{}, { nearest_image: image }]);
});
