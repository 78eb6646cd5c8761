// What the page asks of the browser, which answers outside the page.
import { PERMISSION } from './causes/channel.js';

/** The page's own world names the permission, so only these words are passed on. */
const PERMISSIONS = new Set(['geolocation', 'clipboard-read', 'camera', 'microphone', 'notifications']);

export function watchPrompts(channel: string, signal: AbortSignal, tell: (message: string) => void): void {
  addEventListener('beforeprint', ({ isTrusted }) => isTrusted && tell('the page asked to print'), { signal });
  const onAsked = async (event: Event): Promise<void> => {
    const name = (event as CustomEvent<PermissionName>).detail;
    if (!PERMISSIONS.has(name)) return;
    const { state } = await navigator.permissions.query({ name });
    if (state !== 'granted') tell(`the page asked for the ${name} permission, which is not granted`);
  };
  performance.addEventListener(channel + PERMISSION, onAsked, { signal });
}
