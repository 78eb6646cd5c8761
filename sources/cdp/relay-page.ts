import { filter, map, type Observable, share, takeUntil, takeWhile } from 'rxjs';
import { relay as script } from '#page-scripts';
import type { RelayApi, RelayBindings, RelayedFrame } from '../probe/relay/protocol.js';
import { type CdpSession, eventsOf } from './port.js';

const BINDINGS: RelayBindings = { cdp: 'cdp', frames: 'tellFrame' };

export interface RelayPage {
  call<Method extends keyof RelayApi>(
    method: Method,
    ...args: Parameters<RelayApi[Method]>
  ): ReturnType<RelayApi[Method]>;
  readonly frames$: Observable<RelayedFrame>;
  /** It has crashed or been closed, and every call fails. */
  readonly isGone: boolean;
}

interface Message {
  id?: number;
  method?: string;
  params?: { payload: string };
  result?: { result?: { value?: unknown }; exceptionDetails?: { text: string } };
  error?: { message: string };
}

/**
 * Opens the relay in a hidden page, which lasts as long as the browser's `session`. That page can speak CDP, so it loads
 * nothing, runs only our script, and has no opener or name by which a site could reach it.
 */
export async function openRelayPage(session: CdpSession): Promise<RelayPage> {
  const { targetId } = await session.send('Target.createTarget', {
    url: 'about:blank',
    hidden: true,
    background: true,
  });
  try {
    // A browser that does not know `hidden` has opened a tab.
    const { targetInfo } = await session.send('Target.getTargetInfo', { targetId });
    if (targetInfo.type === 'page') throw new Error('the browser has no hidden pages');
    // Playwright carries no session that it has not opened itself, so this one is nested in the browser's.
    const [{ sessionId }] = await Promise.all([
      session.send('Target.attachToTarget', { targetId, flatten: false }),
      session.send('Target.exposeDevToolsProtocol', { targetId, bindingName: BINDINGS.cdp }),
    ]);
    const page = new NestedPage(session, sessionId);
    await Promise.all([
      page.send('Runtime.addBinding', { name: BINDINGS.frames }),
      page.evaluate(`${script}\nscript.install(${JSON.stringify(BINDINGS)})`),
    ]);
    return page;
  } catch (error) {
    await session.send('Target.closeTarget', { targetId });
    throw error;
  }
}

class NestedPage implements RelayPage {
  readonly frames$: Observable<RelayedFrame>;
  isGone = false;
  readonly #replies = new Map<number | undefined, (reply: Message) => void>();
  #calls = 0;

  constructor(
    private readonly browser: CdpSession,
    private readonly sessionId: string,
  ) {
    const isOurs = <Event extends { sessionId: string }>(event: Event): boolean => event.sessionId === sessionId;
    const messages$ = eventsOf(browser, 'Target.receivedMessageFromTarget').pipe(
      filter(isOurs),
      map(({ message }): Message => JSON.parse(message)),
      takeWhile(({ method }) => method !== 'Inspector.targetCrashed'),
      takeUntil(eventsOf(browser, 'Target.detachedFromTarget').pipe(filter(isOurs))),
      share(),
    );
    messages$.subscribe({
      next: (message) => this.#replies.get(message.id)?.(message),
      complete: () => {
        this.isGone = true;
        for (const reply of this.#replies.values()) reply({ error: { message: 'the relay has gone' } });
      },
    });
    this.frames$ = messages$.pipe(
      filter(({ method }) => method === 'Runtime.bindingCalled'),
      map(({ params }) => JSON.parse(params?.payload ?? '')),
    );
  }

  call<Method extends keyof RelayApi>(method: Method, ...args: Parameters<RelayApi[Method]>) {
    return this.evaluate(`relay.${method}(...${JSON.stringify(args)})`) as ReturnType<RelayApi[Method]>;
  }

  async evaluate(expression: string): Promise<unknown> {
    const reply = await this.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (reply?.exceptionDetails) throw new Error(`the relay failed: ${reply.exceptionDetails.text}`);
    return reply?.result?.value;
  }

  send(method: string, params: object): Promise<Message['result']> {
    const id = ++this.#calls;
    return new Promise<Message['result']>((resolve, reject) => {
      this.#replies.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      const message = JSON.stringify({ id, method, params });
      this.browser.send('Target.sendMessageToTarget', { sessionId: this.sessionId, message }).catch(reject);
    }).finally(() => this.#replies.delete(id));
  }
}
