import type { BrowserContext } from 'playwright';

const MAX_KEPT = 50;

/** Playwright's own record of an object that it has handed out. */
interface Dispatcher {
  _type: string;
  _object: { _isDetached?(): boolean };
  _dispatchers?: Map<string, Dispatcher>;
  _dispose(reason: 'gc'): void;
}

interface Internals {
  _guid: string;
  _connection?: { toImpl?(connection: unknown): { _dispatcherByGuid?: Map<string, Dispatcher> } | undefined };
}

/**
 * Playwright keeps the request, response and frame of its last 10,000 navigations, 20 KB each, and then collects them.
 * This collects them sooner. There is no public way, so with a Playwright that is built otherwise it does nothing.
 */
export function forgetPastNavigations(context: BrowserContext): void {
  const { _guid, _connection } = context as unknown as Internals;
  const root = _connection?.toImpl?.(_connection)?._dispatcherByGuid?.get(_guid);
  const childrenOf = (parent?: Dispatcher): Dispatcher[] => [...(parent?._dispatchers?.values() ?? [])];
  for (const holder of [root, ...childrenOf(root).filter(({ _type }) => _type === 'Page')]) {
    const past = childrenOf(holder).filter(
      ({ _type, _object }) => _type === 'Request' || (_type === 'Frame' && _object._isDetached?.()),
    );
    for (const dispatcher of past.slice(0, -MAX_KEPT)) dispatcher._dispose('gc');
  }
}
