import type { NoiseMark } from '../../../model/happening.js';
import type { NodeFields } from '../../../model/tree.js';
import type { Cause } from '../../probe/protocol.js';
import type { RawChange, RawNode } from '../raw-tree.js';
import { maskDigits } from '../refs/records.js';
import { FigureWatch } from './figures.js';
import { wordedNodes } from './words.js';

const BEATS_KEPT = 6;
const SHAPES_KEPT = 50;
const MOST_PLACES = 2000;
const LEAST_BEATS = 3;
/** It has stopped once it has been still for this many of its own periods. */
const STOPPED_AFTER = { periods: 2.5, extraMs: 300 };
const FORGOTTEN_AFTER_MS = 120_000;

/** The changes that one place makes by itself. */
class Rhythm {
  beats: { time: number; step: number }[] = [];
  /** What it has said, with numbers masked: a clock has one shape, a carousel a few, and real news always a new one. */
  readonly shapes = new Set<string>();
  readonly figures = new FigureWatch();
  /** What has changed by itself since the last look, and what has changed otherwise. */
  noisy = new Set<RawNode>();
  disturbed = false;
  repeats = false;
  removes = false;
  announced = false;

  get periods(): number[] {
    return this.beats.slice(1).map(({ time }, index) => time - (this.beats[index]?.time ?? time));
  }

  /** One change for each action is the action's doing, however it gets there. */
  get established(): boolean {
    if (this.announced) return true;
    if (this.beats.length < LEAST_BEATS || !this.repeats || !this.removes) return false;
    const actions = this.beats.slice(1).map(({ step }, index) => step - (this.beats[index]?.step ?? step));
    const { periods } = this;
    const regular = periods.length >= LEAST_BEATS && Math.max(...periods) < 1.3 * Math.min(...periods);
    return actions.includes(0) || (regular && actions.some((count) => count !== 1));
  }

  stoppedBy(time: number): boolean {
    const last = this.beats.at(-1)?.time ?? 0;
    return time - last > Math.max(0, ...this.periods) * STOPPED_AFTER.periods + STOPPED_AFTER.extraMs;
  }
}

export interface Moment {
  time: number;
  /** How many actions there have been, not counting waits and looks. */
  step: number;
  /** No action is under way. */
  idle: boolean;
}

/** Finds the parts of the tree that change by themselves over and over. */
export class NoiseWatch {
  readonly #ofFields = new Map<RawNode, Rhythm>();
  readonly #ofChildren = new Map<RawNode, Rhythm>();

  note(change: RawChange, moment: Moment): void {
    const rhythms = change.kind === 'fields' ? this.#ofFields : this.#ofChildren;
    let rhythm = rhythms.get(change.node);
    if (!isOwnDoing(change.cause, moment, rhythm)) {
      if (rhythm && change.kind === 'fields') rhythm.disturbed = true;
      return;
    }
    if (!rhythm) {
      rhythm = new Rhythm();
      if (rhythms.size >= MOST_PLACES) forgetIrregular(rhythms);
      if (rhythms.size >= MOST_PLACES) return;
      rhythms.set(change.node, rhythm);
    }
    if (change.kind === 'fields') {
      rhythm.shapes.add(maskDigits(JSON.stringify(change.old)));
      rhythm.removes = true;
      const elapsed = moment.time - (rhythm.beats.at(-1)?.time ?? 0);
      const isUsual = rhythm.figures.follows(textOf(change.old), textOf(change.node.fields), elapsed);
      if (!isUsual && rhythm.announced) rhythm.disturbed = true;
      if (!beat(rhythm, change.node, maskDigits(JSON.stringify(change.node.fields)), moment)) rhythm.disturbed = true;
    } else {
      for (const node of change.removed) {
        const shape = shapeOf(node);
        if (rhythm.shapes.has(shape) && node.published) rhythm.noisy.add(node);
        else rhythm.noisy.delete(node);
        rhythm.removes ||= rhythm.shapes.has(shape);
        rhythm.shapes.add(shape);
      }
      for (const node of change.added) beat(rhythm, node, shapeOf(node), moment);
    }
  }

  isNoise(node: RawNode): boolean {
    for (let at: RawNode | undefined = node; at; at = at.parent) {
      if (at === node && this.#ofFields.get(at)?.established) return true;
      const rhythm = at.parent && this.#ofChildren.get(at.parent);
      if (rhythm?.established && rhythm.shapes.has(shapeOf(at))) return true;
    }
    return false;
  }

  /** Call after the tree has been published. `commit` says that the agent will be told. */
  marks(time: number, commit: boolean): NoiseMark[] {
    const marks: NoiseMark[] = [];
    for (const rhythms of [this.#ofFields, this.#ofChildren]) {
      for (const [node, rhythm] of rhythms) {
        const stopped =
          rhythm.beats.length > 1 ? rhythm.stoppedBy(time) : time - (rhythm.beats[0]?.time ?? 0) > FORGOTTEN_AFTER_MS;
        const status = statusOf(rhythm, stopped);
        const nodes =
          rhythms === this.#ofFields ? [node] : [...rhythm.noisy].sort((a, b) => Number(a.removed) - Number(b.removed));
        const refs = nodes.flatMap(({ published }) => published?.ref ?? []);
        if (status && refs.length > 0 && !node.removed) marks.push({ status, kind: 'content', refs });
        if (!commit) continue;
        if (stopped || node.removed) rhythms.delete(node);
        rhythm.announced ||= status === 'started' && refs.length > 0;
        rhythm.disturbed = false;
        rhythm.noisy = new Set([...rhythm.noisy].filter(({ removed }) => !removed));
      }
    }
    return marks;
  }
}

function forgetIrregular(rhythms: Map<RawNode, Rhythm>): void {
  for (const [node, rhythm] of rhythms) if (node.removed || rhythm.beats.length < 2) rhythms.delete(node);
}

function isOwnDoing(cause: Cause, { idle, time }: Moment, rhythm: Rhythm | undefined): boolean {
  if (cause !== 'unknown') return cause === 'self';
  const onBeat = rhythm?.established && time - (rhythm.beats.at(-1)?.time ?? 0) >= 0.7 * Math.min(...rhythm.periods);
  return idle || onBeat === true;
}

/** Returns whether the place has said this kind of thing before. */
function beat(rhythm: Rhythm, node: RawNode, shape: string, { time, step }: Moment): boolean {
  const known = rhythm.shapes.has(shape);
  if (rhythm.shapes.size > SHAPES_KEPT) rhythm.shapes.clear();
  rhythm.shapes.add(shape);
  if (known) rhythm.noisy.add(node);
  rhythm.repeats = known;
  if (rhythm.beats.at(-1)?.time !== time) rhythm.beats = [...rhythm.beats.slice(1 - BEATS_KEPT), { time, step }];
  return known;
}

function statusOf(rhythm: Rhythm, stopped: boolean): NoiseMark['status'] | undefined {
  if (stopped) return rhythm.announced ? 'stopped' : undefined;
  // A change of kind, or one that an action made, is reported as any other.
  if (!rhythm.established || (rhythm.disturbed && (rhythm.announced || !rhythm.repeats))) return undefined;
  return rhythm.announced ? 'ongoing' : 'started';
}

function textOf({ name = '', value = '' }: NodeFields): string {
  return `${name} ${value}`;
}

function shapeOf(node: RawNode): string {
  return maskDigits(`${node.fields.role} ${wordedNodes(node).map(({ fields }) => fields.name)}`);
}
