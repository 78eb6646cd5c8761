import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Observation } from '../../model/observation.js';
import { countTokens } from '../../model/tokens.js';
import { ChatHistory } from '../../sinks/history/index.js';
import { range } from '../support/made-up-pages.js';

/** A page load that prints `own` words, and points at step `relies_on` for `recalled` more. */
function load(step: number, own: number, relies_on?: number, recalled = 300, action: object = { type: 'reload' }) {
  const [line, words] = [`page /p${step}`, ' new'.repeat(own)];
  const pointer = relies_on === undefined ? '' : `: as on step ${relies_on}`;
  const llm_observation = `${line}${pointer}\n${words}`;
  return {
    step,
    kind: 'keyframe',
    action,
    summary: line + pointer,
    llm_observation,
    ...(pointer && { relies_on, standalone_observation: `${line}\n${words}${' old'.repeat(recalled)}` }),
    tokens_estimate: countTokens(llm_observation),
    images: [],
    visual_regions: [],
  } as unknown as Observation;
}
const afresh = (step: number) => load(step, 400, undefined, 0, { type: 'observe', options: { delta: false } });
const textsOf = (history: ChatHistory) => history.toOpenAi().map((part) => ('text' in part ? part.text : ''));

it('appends a page that is told against one it holds, until a look stands alone', () => {
  const history = new ChatHistory();
  for (const observation of [load(1, 400), load(2, 50, 1)]) history.next(observation);
  expect(textsOf(history)).toEqual([expect.stringContaining('/p1'), expect.stringContaining('as on step 1')]);
  history.next(afresh(3));
  expect(textsOf(history)[0]).toBe('step 1, reload: page /p1\nstep 2, reload: page /p2\n');
});

it('asks for a keyframe once the session points at a page that it does not hold', () => {
  const history = new ChatHistory();
  history.next(load(5, 50, 2));
  expect([textsOf(history)[0]!.includes('old'), history.needsKeyframe]).toEqual([true, true]);
  history.next(afresh(6));
  expect(history.needsKeyframe).toBe(false);
});

it('refuses a price that is no share', () => {
  expect(() => new ChatHistory({ cachedTokenPrice: 10 })).toThrow('cachedTokenPrice');
});

it('costs less under a prompt cache than folding at every page, or than never folding', () => {
  const costOf = (cachedTokenPrice: number) => {
    const history = new ChatHistory({ cachedTokenPrice });
    let [cost, cached, first] = [0, [] as string[], 0];
    for (let step = 1; step <= 150; step++) {
      history.next(step === 1 ? load(1, 1200) : load(step, 300, first || 1, 900));
      if (history.needsKeyframe && cachedTokenPrice < 1) {
        first = ++step;
        history.next({ ...afresh(step), ...load(step, 1200), action: afresh(step).action });
      }
      const texts = textsOf(history);
      const shared = range(texts.length + 1).find((at) => at === texts.length || texts[at] !== cached[at])!;
      for (const [at, text] of texts.entries()) cost += (text.length / 4) * (at < shared ? 0.1 : 1.25);
      cached = texts;
    }
    return cost;
  };
  expect(costOf(0.1)).toBeLessThan(Math.min(costOf(1), costOf(1e-9)));
});

it('never holds a text that points at a step that it does not, whatever it drops or misses', () => {
  const steps = fc.array(
    fc.record({
      own: fc.nat(400),
      back: fc.option(fc.integer({ min: 1, max: 8 })),
      isMissed: fc.nat(9).map((n) => n === 5),
    }),
    { maxLength: 30, size: 'max' },
  );
  let pointers = 0;
  fc.assert(
    fc.property(steps, fc.constantFrom(0.1, 0.5, 1), (specs, cachedTokenPrice) => {
      const history = new ChatHistory({ cachedTokenPrice, maxFoldedSteps: 3 });
      for (const [at, { own, back, isMissed }] of specs.entries()) {
        if (isMissed) continue;
        history.next(load(at + 1, own, back === null ? undefined : Math.max(0, at + 1 - back)));
        const all = textsOf(history).join('');
        for (const [, step, from] of all.matchAll(/page \/p(\d+): as on step (\d+)/g)) {
          pointers++;
          for (const needed of range(Number(step) - Number(from), Number(from)))
            expect(all.includes(`step ${needed}, reload:\n`)).toBe(true);
        }
      }
    }),
    { seed: 1 },
  );
  expect(pointers).toBeGreaterThan(300);
});
