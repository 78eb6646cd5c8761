import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { FrameProbe } from '../../../sources/browser/frame-probe.js';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser();
const NOTE = `<style>p { color: black }</style><p>Note</p><span>Plain</span><canvas width=50 height=50></canvas>`;

/** Changes a frame below the fold from its parent, in a step. */
const changeOf = async (code: string): Promise<string> =>
  (
    await live.session.step(() =>
      live.page.evaluate(`{ const [note, form] = [frames[0].document, frames[1].document]; ${code}; 0 }`),
    )
  ).llm_observation;

beforeEach(async () => {
  await live.visit(`<button>Idle</button><div style="height: 3000px"></div>
    <iframe srcdoc="${NOTE}"></iframe><iframe srcdoc="<input aria-label=City>"></iframe>`);
  await live.look();
});

test('a quiet frame below the fold costs a step no call', async () => {
  const call = vi.spyOn(FrameProbe.prototype, 'call');
  onTestFinished(() => call.mockRestore());
  await live.click('Idle');
  const ofFrames = call.mock.calls.filter((_, at) => (call.mock.contexts[at] as FrameProbe).owner);
  expect(ofFrames.map(([method]) => method)).toEqual([]);
});

test('what changes in it with no event is told in the same step', async () => {
  expect(await changeOf(`form.querySelector('input').value = 'Oslo'`)).toContain('Oslo');
  expect(await changeOf(`note.styleSheets[0].insertRule('p { display: none }')`)).toContain('Note');
  await live.look();
  await changeOf(`note.querySelector('span').addEventListener('click', () => {})`);
  expect(JSON.stringify(live.last.after.state.tree)).toMatch(/"role":"clickable"[^}]*"Plain"/);
});

test('work that a step starts in it is waited for', async () => {
  const later = `setTimeout(() => { document.body.append('Arrived') }, 200)`;
  expect(await changeOf(`frames[0].eval(${JSON.stringify(later)})`)).toContain('Arrived');
});

test('it has its layout in the step that brings it on screen', async () => {
  await live.ok({ type: 'scroll', amount: 5000 });
  expect(live.last.after.state.layout.map(({ tag }) => tag)).toContain('canvas');
});

test('a value that was set between steps is known before the next action', async () => {
  await live.page.evaluate(`frames[1].document.querySelector('input').value = 'Bergen'`);
  expect(await live.click('Bergen')).toContain('Bergen');
});
