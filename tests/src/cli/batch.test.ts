import { expect, test } from 'vitest';
import { actionsIn } from '../../../src/cli/commands/batch.js';

test.each([
  ['click e3', { type: 'click', target: 'e3' }],
  ['click Sign in', { target: 'Sign in' }],
  ['click button "Sign in"', { target: 'button "Sign in"' }],
  ['click css=[title="a  b"]', { target: 'css=[title="a  b"]' }],
  ['double_click point=3,4', { type: 'double_click', point: { x: 3, y: 4 } }],
  ['type e4 "a  b" --submit', { type: 'type', target: 'e4', text: 'a  b', submit: true }],
  ["fill 'Last name' O'Brien", { type: 'type', target: 'Last name', text: "O'Brien" }],
  ['type e4 two words', { text: 'two words' }],
  ['type e4 ""', { text: '' }],
  ['type e4 "-v $HOME #1"', { text: '-v $HOME #1' }],
  [String.raw`type e4 "say \"hi\"\nC:\dir"`, { text: 'say "hi"\nC:\\dir' }],
  ['type e4 new --replace "old words"', { text: 'new', replace: 'old words' }],
  ['scroll -200', { amount: -200 }],
  ['wait 500', { amount: 500, text: undefined }],
  ['wait Order placed --timeout 3000', { text: 'Order placed', amount: 3000 }],
  ['wait e7 --gone', { target: 'e7', gone: true }],
  ['wait --text 42', { text: '42', amount: undefined }],
  ['wait --url /done', { url: '/done' }],
])('%s', (line, action) => {
  expect(actionsIn([line])).toMatchObject([action]);
});

test.each([
  ['screenshot', 'screenshot after it'],
  ['e3', 'put each whole action in quotes'],
  ['click', 'missing required argument'],
  ['type Last name Lee', 'too many words'],
  ['back now', 'too many words'],
  ['type e4 "open', 'a quote is not closed'],
  ['click e3 --fast', 'unknown option'],
  ['wait 2s', 'whole number'],
  ['observe', 'observe after it'],
])('%s is refused', (line, why) => {
  expect(() => actionsIn(['click e1', line])).toThrow(new RegExp(`^action 2: .*${why}.*nothing was done`));
});
