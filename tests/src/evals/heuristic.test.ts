import { expect, test } from 'vitest';
import { heuristicPredictor } from '../../../src/evals/heuristic.js';
import { shownElements } from '../../../src/evals/shown.js';

const PAGE = `e1 searchbox "Find a train"
e2 textbox "Passenger name"
e3 combobox "Class"="Second" options "First","Second"
e4 button "Book seat" disabled
e5 button "Book bicycle space"
e6 link "Timetables"
`;
const click = (target) => ({ type: 'click', target });

function predicted(goal, pastActions, ...texts: string[]) {
  const context = texts.map((text) => ({ type: 'input_text' as const, text }));
  return heuristicPredictor({ goal, pastActions, context, shown: shownElements(texts.join('')) })[0].action;
}

test.each<any>([
  ['Open the timetable, then book a space', [], click('e6')],
  ['Open the timetable, then book a space', [click('Timetables')], click('e5')],
  ['Open the timetable, then book a space', [click('e6')], click('e5')],
  ['Book a seat', [], click('e5')],
  ['Search for Leeds and press Enter', [], { type: 'type', target: 'e1', text: 'Leeds' }],
  [
    'Search for Leeds and press Enter',
    [{ type: 'type', target: 'e1', text: 'Leeds' }],
    { type: 'press', key: 'Enter' },
  ],
  ['Enter "Ng, Ann and Bo" as the passenger', [], { type: 'type', target: 'e2', text: 'Ng, Ann and Bo' }],
  ['Choose First as the class', [], { type: 'select', target: 'e3', text: 'First' }],
  ['Go to https://rail.test/a.html, then scroll up', [], { type: 'goto', url: 'https://rail.test/a.html' }],
  ['Scroll up', [], { type: 'scroll', amount: -600 }],
  [undefined, [click('Timetables')], click('e5')],
])('%s, after %j', (goal, pastActions, expected) => {
  expect(predicted(goal, pastActions, PAGE)).toEqual(expected);
});

test('an open dialog is answered, and with nothing shown it waits', () => {
  const open = [PAGE, 'step 1, click:\n! confirm "Sure?" is open: answer it with the dialog action\n'];
  const contexts = [open, [...open, 'step 2, dialog:\nno change\n'], []];
  expect(contexts.map((texts) => predicted('Book', [], ...texts).type)).toEqual(['dialog', 'click', 'wait']);
});
