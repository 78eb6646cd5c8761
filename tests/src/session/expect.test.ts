import { expect, onTestFinished, test, vi } from 'vitest';
import { validatedArgument } from '../../../model/input/validate.js';
import { StepRow } from '../../../model/run.js';
import { actionsIn } from '../../../src/cli/commands/batch.js';
import { sharedBrowser } from '../../support/live.js';

// A miss waits for the cap.
const live = sharedBrowser({ settleCapMs: 1500, secrets: ['opal-61-fern'] });

const PAGE = `<p id="draft">Draft</p><p id="out" role="alert"></p><label>Name <input></label>
  <button onclick="draft.remove(); out.textContent = 'Saved for opal-61-fern'; history.pushState(0, '', '#saved')">Save</button>
  <button onclick="out.textContent = 'Copied'; setTimeout(() => out.textContent = '', 100)">Copy</button>
  <button onclick="out.textContent = 'Name is required'">Send</button>
  <button onclick="console.error('boom')">Break</button> <button onclick="alert('Thanks')">Tip</button> <button>Idle</button>`;
const click = (target: string, expectation) => ({ type: 'click', target, expect: expectation });

test('a step passes when all that it expects comes about, if only for a moment', async () => {
  await live.visit(PAGE);
  await live.ok(click('Save', { text: ['saved', 'for opal-61-fern'], gone: 'Draft', url: '#saved', no_errors: true }));
  expect(JSON.stringify(live.last.action)).not.toContain('opal');
  await live.ok(click('Copy', { text: 'Copied' }));
  await live.ok(click('Tip', { text: 'Thanks' }));
  await live.ok({ type: 'observe', expect: { text: 'Name', gone: 'Draft' } });
});

test('a miss fails the step, says what was missed, and still tells what changed', async () => {
  await live.visit(PAGE);
  expect(await live.fails(click('Idle', { text: ['Draft', 'Saved'], gone: ['Draft', 'Nope'], url: '#saved' }))).toMatch(
    /^failed: expected "Draft" to come, but it was there already; "Saved" to come, and it did not; "Draft" to go, and it is still there; "Nope" to go, but it was not there; the URL to hold "#saved", and it is http/,
  );
  expect(await live.fails(click('Break', { no_errors: true }))).toContain(
    'expected no error, and console error "boom"',
  );
  expect(await live.fails(click('Send', { no_errors: true }))).toMatch(
    /the page says "Name is required"\n.*\+ .*Name is required/s,
  );
  expect(await live.fails(click('Missing', { text: 'Saved' }))).toContain('nothing visible matches');
});

test('a batch stops at a miss, and goes on past an error that it expects', async () => {
  await live.visit(PAGE);
  const { batch, action_result } = await live.act(
    actionsIn(['click Send --expect "is required"', 'click Break --expect-no-errors', 'click Save']),
  );
  expect([action_result, batch]).toEqual(['failed', { position: 2, size: 3, stopped: 'it failed' }]);
});

test("an `expect` that is the user's own, as release 0.1.0 allowed, is kept and not checked, with a warning", async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await live.visit(PAGE);
  for (const own of [{}, { txet: 'Saved' }, { text: 'Saved', by: 'kim' }, 'Saved', true]) {
    await live.ok(click('Idle', own));
    expect(live.last.action.expect).toEqual(own);
    expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('"expect" is not checked'));
  }
  await live.ok({ type: 'click', target: 'Idle', expects: 'Saved' });
  expect(warn).toHaveBeenLastCalledWith(`a click action's "expects" has no effect: did you mean "expect"?`);
  expect(warn).toHaveBeenCalledTimes(6);
  expect(() => actionsIn(['click Save --expect " "'])).toThrow(/--expect.*Expected some text/);
});

test("a stored action opens with the user's own keys, whatever they have come to mean", () => {
  const files = { state: 'a.json' };
  const kept = { ...click('Save', 'a note'), done: true, submit: true };
  const row = { step: 1, action: { ...kept, button: 'Save' }, result: { ok: true }, before: files, after: files };
  expect(validatedArgument(StepRow, row, 'a row').action).toEqual({ ...kept, metadata: { button: 'Save' } });
});
