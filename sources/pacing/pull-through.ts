import { Observable, type OperatorFunction, Subject } from 'rxjs';
import { WorkWatch } from './work-watch.js';

// biome-ignore lint/suspicious/noExplicitAny: the links of a chain that is put together at run time have no common type
export type AnyOperator = OperatorFunction<any, any>;

/** Node reports that a timer has ended only when something else wakes its event loop. */
const RECHECK_MS = 10;

/** Feeds `operators` one step at a time: the next is read once they are at rest and all their output has been taken. */
export async function* pullThrough<Out>(
  steps: AsyncIterable<unknown>,
  operators: readonly AnyOperator[],
): AsyncGenerator<Out> {
  const input = new Subject<unknown>();
  const output: Out[] = [];
  let ending: { error?: unknown } | undefined;
  let wake = (): void => {};
  const links = operators.map((operator) => ({ operator, watch: new WorkWatch(() => wake()) }));
  const end = (how: { error?: unknown }): void => {
    ending = how;
    wake();
  };
  const subscription = links
    .reduce<Observable<unknown>>((stream, { operator, watch }) => watched(stream, operator, watch), input)
    .subscribe({
      next(value) {
        output.push(value as Out);
        wake();
      },
      error: (error: unknown) => end({ error }),
      complete: () => end({}),
    });

  async function* outputWhile(isWorking: () => boolean): AsyncGenerator<Out> {
    for (;;) {
      while (output.length > 0) yield output.shift() as Out;
      if (ending && 'error' in ending) throw ending.error;
      if (ending || !isWorking()) return;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, RECHECK_MS);
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  try {
    for await (const step of steps) {
      input.next(step);
      yield* outputWhile(() => links.some(({ watch }) => watch.isWorthWaiting()));
      if (ending) return;
    }
    input.complete();
    yield* outputWhile(() => true);
  } finally {
    subscription.unsubscribe();
    for (const { watch } of links) watch.forget();
  }
}

function watched(source: Observable<unknown>, operator: AnyOperator, watch: WorkWatch): Observable<unknown> {
  const tapped = (stream: Observable<unknown>, onValue: (pass: () => void) => void): Observable<unknown> =>
    new Observable((subscriber) =>
      stream.subscribe({
        next: (value) => onValue(() => subscriber.next(value)),
        error: (error: unknown) => subscriber.error(error),
        complete: () => subscriber.complete(),
      }),
    );
  const inlet = tapped(source, (pass) => watch.handOver(pass));
  return tapped(operator(inlet), (pass) => {
    pass();
    watch.answered();
  });
}
