import { defer, finalize, Observable, type OperatorFunction, tap } from 'rxjs';
import { BrowserDeltaError } from '../../model/errors.js';
import { unwatched } from './work-watch.js';

/** The slowest step is one that starts OCR, which takes a few seconds on a busy machine. */
const MAX_ANSWER_MS = 120_000;

/** Tells whether operators that give one value for each (`oneForOne`) still owe any. */
export class AnswerCount {
  /** One for each subscription, since a later operator may subscribe twice, or again after an error. */
  readonly #debts = new Set<{ steps: number; deadline: number }>();

  constructor(private readonly onAnswer: () => void) {}

  /** Such an operator cannot have dropped its step, so a silence that lasts is thrown as a failure. */
  isOwed(): boolean {
    const open = [...this.#debts].filter(({ steps }) => steps > 0);
    if (open.some(({ deadline }) => performance.now() > deadline))
      throw new BrowserDeltaError(`a built-in operator did not finish its step within ${MAX_ANSWER_MS / 1000} s`);
    return open.length > 0;
  }

  counted(source: Observable<unknown>, operator: OperatorFunction<unknown, unknown>): Observable<unknown> {
    return defer(() => {
      const debt = { steps: 0, deadline: 0 };
      const add = (steps: number): void => {
        debt.steps += steps;
        debt.deadline = performance.now() + MAX_ANSWER_MS;
      };
      this.#debts.add(debt);
      const inlet = new Observable((subscriber) =>
        source.subscribe({
          next(step) {
            add(1);
            unwatched(() => subscriber.next(step));
          },
          error: (error: unknown) => subscriber.error(error),
          complete: () => subscriber.complete(),
        }),
      );
      return operator(inlet).pipe(
        tap(() => {
          add(-1);
          this.onAnswer();
        }),
        finalize(() => this.#debts.delete(debt)),
      );
    });
  }
}
