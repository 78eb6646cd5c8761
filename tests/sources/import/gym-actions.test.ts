import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunnableAction } from '../../../model/action.js';
import { InputError } from '../../../model/errors.js';
import { actionsOf, isGymFunction } from '../../../sources/import/browsergym/actions.js';
import { findCalls, parseCalls } from '../../../sources/import/browsergym/python-calls.js';

const translated = (text) => parseCalls(text).flatMap(actionsOf);

test.each([
  ["click('e3')", [{ type: 'click', target: 'e3' }]],
  ['click(12, button="left", modifiers=[],)', [{ type: 'click', target: '12' }]],
  ["click('e3', 'right')", [{ type: 'click', target: 'e3', button: 'right' }]],
  ["dblclick('e3', modifiers=['Shift', 'Alt'])", [{ type: 'double_click', key: 'Shift+Alt' }]],
  ["uncheck('e3')", [{ type: 'uncheck', target: 'e3' }]],
  [String.raw`fill('Name', 'a\'b\n\x41\u00e9\101\d # c')`, [{ type: 'type', text: "a'b\nAéA\\d # c" }]],
  ['fill(value="""two\n"lines" """, bid=r"\\n")', [{ target: '\\n', text: 'two\n"lines" ' }]],
  ["select_option('e1', ('Red',))", [{ type: 'select', text: 'Red' }]],
  ['scroll(-5, 2e2)', [{ amount: 200 }, { amount: -5, horizontal: true }]],
  ['# wait\nnoop() tab_focus(0); go_back()', [{ amount: 1000 }, { type: 'switch_tab', tab: 1 }, { type: 'back' }]],
  ['mouse_drag_and_drop(1, 2, 3.5, 4)', [{ type: 'drag', point: { x: 1, y: 2 }, to: { x: 3.5, y: 4 } }]],
])('%s', (text, actions) => {
  expect(translated(text)).toMatchObject(actions);
});

test.each([
  ['', "expected a call such as click('e3') at the end"],
  ['click(e3)', 'expected a quoted string, a number or a list at character 7'],
  ["fill('e3', 'hunter2)", "expected a closing ' at the end"],
  ["fill(bid='e3', 'x')", 'expected a named argument'],
  ["clik('e3')", 'did you mean "click"?'],
  ["fill('e3')", 'fill: value: missing'],
  ["hover('a', 'b')", 'the arguments do not fit hover(bid)'],
  ["hover('a', bid='b')", 'the arguments do not fit hover(bid)'],
  ['constructor()', 'unknown action "constructor"'],
  [`click(${'['.repeat(100_000)}`, 'at most 32 levels'],
])('a faulty call is refused (%#)', (text, message) => {
  expect(() => translated(text)).toThrow(message);
});

const { literal } = fc.letrec((tie) => ({
  literal: fc.oneof(
    { depthSize: 'small' },
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
    fc.constantFrom(true, false, null),
    fc.array(tie('literal'), { maxLength: 3 }),
    fc.dictionary(fc.string(), tie('literal'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

function inPython(value) {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (Array.isArray(value)) return `[${value.map(inPython).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${inPython(key)}: ${inPython(item)}`)}}`;
}

test('any literal is read back as it was written', () => {
  const roundTrip = fc.property(fc.array(literal), literal, (positional, last) => {
    const text = `f(${[...positional.map(inPython), `last = ${inPython(last)}`].join(', # note\n')})`;
    expect(parseCalls(text)).toEqual([{ name: 'f', positional, named: new Map([['last', last]]) }]);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 500 });
});

test('any text gives runnable actions or one line of refusal, and can be searched for calls', () => {
  const marks = [...'()[]{},:=\'"\\#\n -.5e', "'''", 'None', 'bid=', '\\U00110000', '__proto__', 'click(', 'noop()'];
  const soup = fc.array(fc.oneof(fc.constantFrom(...marks), fc.string({ unit: 'binary', maxLength: 2 })));
  const name = fc.constantFrom('click', 'fill', 'scroll', 'select_option', 'tab_focus', 'upload_file', 'goto');
  const call = fc.tuple(name, fc.array(literal, { maxLength: 3 })).map(([it, all]) => `${it}(${all.map(inPython)})`);
  const junk = soup.map((parts) => parts.join(''));
  const cut = fc.tuple(call, fc.nat(30), junk).map(([text, at, rest]) => text.slice(0, at) + rest);
  const isOrderly = fc.property(fc.oneof(junk, call, cut), (text) => {
    expect(findCalls(text, isGymFunction).every((it) => isGymFunction(it.name))).toBe(true);
    let actions: unknown[] = [];
    try {
      actions = translated(text);
    } catch (error: any) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).not.toMatch(/\p{Cc}/u);
    }
    for (const action of actions) RunnableAction.parse(action);
  });
  fc.assert(isOrderly, { seed: 1, numRuns: 3000 });
});
