// Playwright has no hook that can wait before an action. Its client sends every call through one method, and that is
// wrapped here. Wrapping `Locator.click` and the like would put this file in each error's stack and each step's location.
import type { BrowserContext, Frame, Page } from 'playwright';
import { BrowserDeltaError } from '../../model/errors.js';

/** The client's end of a page, frame, element handle or context. */
interface Remote {
  _type: string;
  _parent?: Remote;
}

type Params = Record<string, unknown> | undefined;
type Send = (target: Remote, method: string, params: Params, ...rest: unknown[]) => Promise<unknown>;

export interface Interceptor {
  /** Must call `send`, and answer as it does. */
  action(page: Page, label: string, send: () => Promise<unknown>): Promise<unknown>;
  closing(target: Page | BrowserContext): Promise<void>;
}

const ON_ELEMENTS =
  'blur check click dblclick dispatchEvent dragAndDrop drop fill focus hover press scrollIntoViewIfNeeded selectOption selectText setInputFiles tap type uncheck';
const ON_PAGES = 'goBack goForward goto reload setContent setViewportSize';
const ACTIONS = new Set(`${ON_ELEMENTS} ${ON_PAGES}`.split(' '));
const INPUT_DEVICE = /^(keyboard|mouse|touchscreen)([A-Z])/;

/** Sends the actions of every page of this Playwright through `interceptor`, until the returned function is called. */
export function intercept(playwright: object, interceptor: Interceptor): () => void {
  // On the prototype, since a remote browser has a connection of its own.
  const connection: { sendMessageToServer?: Send } = Object.getPrototypeOf(
    Reflect.get(playwright, '_connection') ?? {},
  );
  const original = connection.sendMessageToServer;
  if (!original) throw new BrowserDeltaError('browserdelta/playwright cannot follow this version of Playwright');
  connection.sendMessageToServer = function (...call) {
    const [target, method, params] = call;
    const send = (): Promise<unknown> => original.apply(this, call);
    if (method === 'close' && (target._type === 'Page' || target._type === 'BrowserContext'))
      return interceptor.closing(target as unknown as Page | BrowserContext).then(send);
    const page = (ACTIONS.has(method) || INPUT_DEVICE.test(method)) && pageOf(target);
    return page ? interceptor.action(page, labelOf(page, method, params), send) : send();
  };
  return () => {
    connection.sendMessageToServer = original;
  };
}

function pageOf(target: Remote | undefined): Page | undefined {
  if (target?._type === 'Page') return target as unknown as Page;
  if (target?._type === 'Frame') return (target as unknown as Frame).page();
  return target?._type === 'ElementHandle' ? pageOf(target._parent) : undefined;
}

/** What is typed is left out, since it may be a secret. The observation shows it, masked if need be. */
function labelOf(page: Page, method: string, { selector, source = selector, key }: Params = {}): string {
  const name = method.replace(INPUT_DEVICE, (_, device: string, first: string) => `${device}.${first.toLowerCase()}`);
  const locator = typeof source === 'string' ? String(page.locator(source)) : [];
  const namedKey = typeof key === 'string' && !/^(Shift\+)?(Key|Digit|Numpad)?.$/u.test(key) ? key : [];
  return [name, locator, namedKey].flat().join(' ');
}
