import { expect, test } from 'vitest';
import { heuristicPredictor } from '../../../src/evals/heuristic.js';

const PAGE = `e1 searchbox "Find a train"
e2 textbox "Passenger name"
e3 combobox "Class"="Second" options "First","Second"
e4 button "Book seat" disabled
e5 button "Book bicycle space"
e6 link "Timetables"
`;
const click = (target) => ({ type: 'click', target });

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
  const [{ action }] = heuristicPredictor({ goal, pastActions, context: [{ type: 'input_text', text: PAGE }] });
  expect(action).toEqual(expected);
});

test('an open dialog is answered, and with nothing shown it waits', () => {
  const predicted = (text) =>
    heuristicPredictor({ goal: 'Book', pastActions: [], context: [{ type: 'input_text', text }] })[0].action.type;
  const open = `${PAGE}step 1, click:\n! confirm "Sure?" is open: answer it with the dialog action\n`;
  expect([open, `${open}step 2, dialog:\nno change\n`, ''].map(predicted)).toEqual(['dialog', 'click', 'wait']);
});
