import { expect, test } from 'vitest';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser({ settleCapMs: 1000 });

test('an answer that outlasts the cap is said to be arriving, and a wait with no time gets the rest', async () => {
  await live.visit(`<button id="go">Ask</button><p id="out"></p><script>$('go').onclick = async () => {
    const { body } = await fetch('/pieces?type=text/event-stream&piece=Half&held', { method: 'POST' });
    for await (const piece of body.pipeThrough(new TextDecoderStream())) $('out').append(piece);
    $('out').append(' and whole'); }</script>`);
  const ask = { type: 'click', target: 'Ask' };
  expect(await live.ok([ask, ask])).toMatch(/still busy.*still pending: POST \/pieces/s);
  await live.ok({ type: 'wait', text: 'Half' });
  expect(await live.look()).toContain('more is still arriving');
  const waited = live.ok({ type: 'wait' });
  setTimeout(() => live.site.release(), 1400);
  const text = await waited;
  expect(text).toContain('and whole');
  expect(text).not.toContain('arriving');
});
