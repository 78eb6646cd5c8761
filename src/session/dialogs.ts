import type { EventEmitter } from 'node:events';
import type { BrowserContext, Dialog, Page } from 'playwright';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import type { BrowserRuntime } from '../browser/runtime.js';

/** The listeners of every session, which are no sign that the user answers dialogs. */
const ourListeners = new WeakSet<object>();
const held = new WeakSet<Dialog>();

/**
 * Keeps a confirm or a prompt open for a `dialog` action, where Playwright would dismiss it for want of a listener. An
 * alert offers no choice, so it is accepted. On a borrowed page that holds only for the session's own actions: the
 * user's handlers come first, and their own code finds dialogs dismissed as it always has.
 */
export class Dialogs {
  /** Whether one of the session's own actions is under way. */
  acting = false;
  readonly #context: BrowserContext;
  /** The tabs that were open beside the session's own when it began. */
  readonly #strangers: Set<Page | null>;
  /** It may have been answered since. */
  #held: Dialog | undefined;

  constructor(private readonly runtime: BrowserRuntime) {
    this.#context = runtime.page.context();
    this.#strangers = new Set(this.#context.pages().filter((page) => page !== runtime.page));
    ourListeners.add(this.#onDialog);
    // In front, so that a user's `once` handler is still there to be counted.
    this.#context.prependListener('dialog', this.#onDialog);
  }

  /** Whether a dialog that is open on this page waits for a `dialog` action. */
  isHeldOn(page: Page): boolean {
    return !this.runtime.borrowed || this.#held?.page() === page;
  }

  async stop(): Promise<void> {
    this.#context.off('dialog', this.#onDialog);
    await this.#held?.dismiss().catch(ignoreFailure);
  }

  readonly #onDialog = (dialog: Dialog): void => {
    if (this.#held?.page() === dialog.page()) this.#held = undefined;
    const isAlert = dialog.type() === 'alert';
    const isStranger = this.#strangers.has(dialog.page());
    if (!this.runtime.borrowed) {
      if (isAlert && !isStranger) dialog.accept().catch(ignoreFailure);
    } else if (!this.#userAnswers(dialog)) {
      if (this.acting && !isAlert && !isStranger) this.#hold(dialog);
      // After the other listeners, since another session in this context may want it.
      else queueMicrotask(() => held.has(dialog) || answerAsPlaywright(dialog));
    }
  };

  #hold(dialog: Dialog): void {
    held.add(dialog);
    this.#held = dialog;
  }

  #userAnswers(dialog: Dialog): boolean {
    const emitters = [this.#context, dialog.page() ?? []].flat() as unknown as EventEmitter[];
    return emitters.some((emitter) => emitter.listeners('dialog').some((listener) => !ourListeners.has(listener)));
  }
}

function answerAsPlaywright(dialog: Dialog): void {
  (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(ignoreFailure);
}
