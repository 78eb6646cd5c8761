import { quoted } from '../../model/text.js';
import { described } from '../../operators/wording/node.js';
import type { SliderState } from '../../sources/probe/protocol.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { commandOf, guardKeys, sendKeys, whileGuarded } from './keys.js';
import { settled } from './pointer.js';

const MAX_KEYS = 400;
const MOVE_MS = 100;
/** With more arrow keys to go than this, the page keys are tried. */
const FAR = 10;

const isSame = (a: number, b: number): boolean => Math.abs(a - b) < 1e-9;
const plain = (text = ''): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** Moves a slider that the page has built with its keys, which land on its own steps as the pointer may not. */
export async function slide(context: ActionContext, found: Found, text: string): Promise<void> {
  const slider = new Slider(context, found);
  const { locked, min = -Infinity, max = Infinity, text: label } = await slider.read();
  if (locked) throw slider.failure('is disabled');
  const wanted = text.trim() === '' ? Number.NaN : Number(text);
  if (Number.isNaN(wanted) && label === undefined) throw slider.failure('takes a number');
  if (wanted < min || wanted > max) throw slider.failure(`goes from ${min} to ${max}`);
  if (!(await found.probe.call('focusSlider', found.id))) throw slider.failure('cannot take the focus: drag it');
  await guardKeys(context, found);
  await whileGuarded(context, () => (Number.isNaN(wanted) ? slider.moveToLabel(text) : slider.moveTo(wanted)));
}

class Slider {
  #keys = 0;
  /** For a slider that does not tell its value: which of the numbers around it does. */
  #readout = -1;

  constructor(
    private readonly context: ActionContext,
    private readonly found: Found,
  ) {}

  failure(why: string): ActionFailure {
    return new ActionFailure(`${described(this.found.node)} ${why}`);
  }

  async read(): Promise<SliderState> {
    const state = await this.found.probe.call('sliderState', this.found.id);
    if (!state) throw this.failure('is no longer on the page');
    return { ...state, now: state.now ?? state.nearby[this.#readout] };
  }

  async moveTo(wanted: number): Promise<void> {
    const first = await this.read();
    const arrows = first.upright ? ['ArrowUp', 'ArrowDown'] : ['ArrowRight', 'ArrowLeft'];
    let now = first.now ?? (await this.#findReadout(first, arrows));
    const isFar = (step: number): boolean => Math.abs(wanted - now) > FAR * step;
    /** Goes as near as these keys can, and gives the size of their step: nothing if they do not move it. */
    const advance = async (keys: string[], until = (_step: number) => false): Promise<number> => {
      let step = 0;
      while (!isSame(now, wanted) && Math.abs(wanted - now) > step / 2 && !(step && until(step))) {
        // Half the way at a time, since steps need not be even.
        const count = step ? Math.max(1, Math.floor(Math.abs(wanted - now) / step / 2)) : 1;
        const next = (await this.#press(keys[wanted > now ? 0 : 1] as string, count)).now ?? now;
        const [moved, isWrongWay] = [Math.abs(next - now), (next - now) * (wanted - now) < 0];
        now = next;
        if (moved === 0) return 0;
        // As on a page that reads from the right.
        if (isWrongWay) keys.reverse();
        step = moved / count;
      }
      return step;
    };
    const step = await advance(arrows, isFar);
    if (step && isFar(step)) await advance(['PageUp', 'PageDown']);
    await advance(arrows);
    if (!isSame(now, wanted)) throw this.failure(`does not stop at ${wanted}: it is now at ${now}`);
  }

  async moveToLabel(label: string): Promise<void> {
    const first = await this.read();
    if (plain(first.text) === plain(label)) return;
    const seen: string[] = [];
    let state = await this.#press('Home');
    while (!seen.includes(state.text ?? '')) {
      if (plain(state.text) === plain(label)) return;
      seen.push(state.text ?? '');
      state = await this.#press(first.upright ? 'ArrowUp' : 'ArrowRight');
    }
    if (first.now !== undefined) await this.moveTo(first.now);
    const listed = seen.slice(0, FAR).map((it) => quoted(it, 40));
    throw this.failure(`has no such value: ${listed.join(', ')}${seen.length > FAR ? ', …' : ''}`);
  }

  async #findReadout({ nearby }: SliderState, arrows: string[]): Promise<number> {
    for (const key of arrows) {
      const after = (await this.#press(key)).nearby;
      this.#readout = after.findIndex((number, at) => number !== nearby[at]);
      if (this.#readout >= 0) return after[this.#readout] as number;
    }
    throw this.failure('shows no value that its keys change: drag it');
  }

  async #press(key: string, count = 1): Promise<SliderState> {
    this.#keys += count;
    if (this.#keys > MAX_KEYS) throw this.failure('is too many steps from that value: drag it nearer first');
    await sendKeys(this.context, this.found, Array(count).fill(commandOf(this.context, key)));
    await settled(this.found, MOVE_MS, 'brief');
    return this.read();
  }
}
