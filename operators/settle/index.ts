import { defer, EMPTY, mergeMap, type OperatorFunction, of } from 'rxjs';
import { leavesBaseline } from '../../model/batch.js';
import { InputError } from '../../model/errors.js';
import type { SourceEvent } from '../../model/event.js';
import type { Work } from '../../model/happening.js';
import { synchronous } from '../../model/pacing.js';
import { Settings } from '../../model/settings.js';
import type { Snapshot } from '../../model/state.js';
import { FORMAT_VERSION, type Transition } from '../../model/transition.js';
import { EventTally } from './event-tally.js';
import { Waits } from './waits.js';

export { type CheckpointReason, checkpointsDue, type SettleTiming } from './checkpoints-due.js';
export { type Activity, type Due, stepsDue } from './steps-due.js';

type EventOf<Type> = Extract<SourceEvent, { type: Type }>;

const givenSettings = new WeakMap<object, Partial<Settings>>();

/**
 * Folds a source's events into one transition a step. A step closes at the first checkpoint after its action has ended
 * (`checkpointsDue` tells a source when to make one), and whatever work is still open then is its `pending`. A
 * checkpoint before the first action is the first step's `before`. What happens between two steps belongs to the later
 * one. A step that is open when the input ends or fails is dropped.
 */
export function settle(settings: Partial<Settings> = {}): OperatorFunction<SourceEvent, Transition> {
  const operator: OperatorFunction<SourceEvent, Transition> = (events$) =>
    defer(() => {
      const steps = new StepFolder(Settings.parse(settings));
      return events$.pipe(
        mergeMap((event) => {
          const transition = steps.take(event);
          return transition ? of(transition) : EMPTY;
        }),
      );
    });
  givenSettings.set(operator, settings);
  return synchronous(operator);
}

/** A chain's operators on events, the `settle` after them, and the rest. A chain with no `settle` is all rest. */
export function splitAtSettle<Operator extends object>(
  chain: readonly Operator[],
  defaults: Partial<Settings> = {},
): { onEvents: Operator[]; toSteps: OperatorFunction<SourceEvent, Transition>; onSteps: Operator[] } {
  const [found, second] = chain.filter((operator) => givenSettings.has(operator));
  if (second) throw new InputError('a chain can have only one settle');
  const at = found ? chain.indexOf(found) : -1;
  return {
    onEvents: chain.slice(0, Math.max(0, at)),
    toSteps: settle({ ...defaults, ...(found && givenSettings.get(found)) }),
    onSteps: chain.slice(at + 1),
  };
}

class StepFolder {
  #step = 0;
  #baseline: Snapshot | undefined;
  #startedAt = 0;
  #ended: EventOf<'action_ended'> | undefined;
  #work: Work[] = [];
  #waits: Waits | undefined;
  #events = new EventTally();
  #frames = 0;

  constructor(private readonly settings: Settings) {}

  take(event: SourceEvent): Transition | undefined {
    if (!event?.type)
      throw new InputError('settle takes events: the operators before it must give those, and a saved run has none');
    if (event.type === 'work' || event.type === 'checkpoint') this.#waits?.note(this.#work, event.time);
    if (event.type === 'checkpoint') {
      if (this.#ended) return this.#close(this.#ended, event);
      this.#baseline ??= event.snapshot;
    } else if (event.type === 'action_started') this.#open(event);
    else if (event.type === 'action_ended') [this.#ended, this.#waits] = [event, new Waits(event.time)];
    else if (event.type === 'work') this.#work = event.work;
    else if (event.type === 'browser') this.#events.add(event.event);
    else if (event.type === 'frame') this.#frames++;
    return undefined;
  }

  #open({ time, action_type }: EventOf<'action_started'>): void {
    this.#startedAt = time;
    this.#work = [];
    // Errors from loading the first page belong with a first look at it. An action did not cause them.
    if (this.#step === 0 && action_type !== 'observe') this.#events = new EventTally();
  }

  #close({ action, result, time: acted }: EventOf<'action_ended'>, checkpoint: EventOf<'checkpoint'>): Transition {
    const { snapshot, gone = [], noise = [], reasons, error, batch, time } = checkpoint;
    const transition: Transition = {
      format_version: FORMAT_VERSION,
      step: ++this.#step,
      action,
      result: error === undefined ? result : { ...result, ok: false, message: 'failed', error },
      before: this.#baseline ?? snapshot,
      after: snapshot,
      between: {
        events: this.#events.list(),
        gone,
        noise,
        pending: this.#work,
        frames_dropped: this.#frames,
        ...(reasons && { reasons: [...reasons, ...(this.#waits?.reasons() ?? [])] }),
      },
      settings: this.settings,
      times: { started: this.#startedAt, acted, settled: time },
      ...(batch && { batch }),
    };
    [this.#ended, this.#waits] = [undefined, undefined];
    this.#frames = 0;
    if (!leavesBaseline(transition)) {
      this.#baseline = snapshot;
      this.#events = new EventTally();
    }
    return transition;
  }
}
