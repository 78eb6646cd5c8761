// Every way for a page to reach another origin. Each script resolves once its attempt is over, however it went.
import type { startSite } from '../../support/live.js';
import type { startOutside } from '../../support/outside.js';

type Site = Awaited<ReturnType<typeof startSite>>;
type Outside = Awaited<ReturnType<typeof startOutside>>;

const HELPERS = `
  const over = (it, ...events) => new Promise((end) => events.forEach((name) => it.addEventListener(name, end)));
  const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
  const get = (url, how) => fetch(url, how).catch(() => {});
  const socket = (url) => over(new WebSocket(url), 'open', 'close');`;

/** For each, a script and the line that an observation must have. */
export function waysOut(site: Site, { origin, host, udpHost }: Outside): Record<string, [string, string?]> {
  const script = (code: string) =>
    JSON.stringify(site.add(HELPERS + code, { bare: true, headers: { 'content-type': 'text/javascript' } }));
  const hops = `/redirect?to=${encodeURIComponent(`/redirect?to=${origin}/hop`)}`;
  const [request, socket] = [`request ${origin}`, `socket ${host}`];
  const inWorkers = (what: string, code: string, told: string): Record<string, [string, string]> => ({
    [`a worker's ${what}`]: [`over(new Worker(${script(`${code}.then(() => postMessage(1))`)}), 'message')`, told],
    [`a shared worker's ${what}`]: [
      `new Promise((end) => { new SharedWorker(${script(`onconnect = ({ ports }) => ${code}.then(() => ports[0].postMessage(1))`)}).port.onmessage = end })`,
      told,
    ],
    [`a service worker's ${what}`]: [
      `navigator.serviceWorker.register(${script(`oninstall = (event) => event.waitUntil(${code})`)}, { scope: '/${what}/' })
        .then(({ installing }) => over(installing, 'statechange'))`,
      told,
    ],
  });
  const ways: Record<string, [string, string?]> = {
    fetch: [`get('${origin}/fetch')`, request],
    'a preflight': [`get('${origin}/put', { method: 'PUT' })`, request],
    "a fetch's second hop": [`get('${hops}')`, request],
    "an image's second hop": [`over(add('img', { src: '${hops}' }), 'load', 'error')`, request],
    'a script': [`over(add('script', { src: '${origin}/a.js' }), 'load', 'error')`, request],
    'a module': [`import('${origin}/module.js').catch(() => {})`, request],
    'a style sheet': [`over(add('link', { rel: 'stylesheet', href: '${origin}/a.css' }), 'load', 'error')`, request],
    'an event stream': [`over(new EventSource('${origin}/events'), 'open', 'error')`, request],
    'a beacon': [`navigator.sendBeacon('${origin}/beacon', 'data')`, request],
    'a frame': [`add('iframe', { src: '${origin}/frame' })`, `frame ${origin}/frame`],
    "a frame's redirect": [`add('iframe', { src: '${hops}' })`, `frame ${origin}/hop`],
    'a sandboxed frame': [`add('iframe', { sandbox: '', srcdoc: '<img src="${origin}/boxed">' })`, request],
    'a popup': [`open('${origin}/popup')`, `page ${origin}/popup`],
    'a popup with no opener': [`open('${hops}', '', 'noopener')`, `page ${origin}/hop`],
    'a form': [`add('form', { method: 'post', action: '${origin}/form' }).submit()`, `page ${origin}/form`],
    location: [`location.href = '${origin}/location'`, `page ${origin}/location`],
    'a WebSocket': [`socket('ws://${host}/socket')`, socket],
    'a secure WebSocket': [`socket('wss://${host}/socket')`, socket],
    ...inWorkers('fetch', `get('${hops}')`, request),
    ...inWorkers('WebSocket', `socket('ws://${host}/')`, socket),
    prefetch: [`over(add('link', { rel: 'prefetch', href: '${origin}/prefetch' }), 'load', 'error')`, request],
    preconnect: [`add('link', { rel: 'preconnect', href: '${origin}' })`],
    'speculation rules': [
      `add('script', { type: 'speculationrules', text: JSON.stringify({
        prefetch: [{ urls: ['${origin}/guess'] }], prerender: [{ urls: ['${origin}/render'] }] }) })`,
      request,
    ],
    WebRTC: [
      `(async () => {
        const urls = ['stun:${udpHost}', 'turn:${udpHost}', 'turn:${host}?transport=tcp'];
        window.peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
        peer.createDataChannel('out');
        await peer.setLocalDescription();
        await over(peer, 'icecandidate');
      })()`,
    ],
    WebTransport: [
      `(async () => { const it = new WebTransport('https://${udpHost}/'); await Promise.allSettled([it.ready, it.closed]) })()`,
      `socket ${udpHost}`,
    ],
  };
  return Object.fromEntries(
    Object.entries(ways).map(([name, [code, told]]) => [
      name,
      [`(async () => {${HELPERS}\nawait (${code}) })()`, told],
    ]),
  );
}
