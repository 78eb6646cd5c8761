// The truth suite: pages where it is known what an agent must learn from each step. seen/judge.mjs reads the keys.
import { sendHtml, serve } from '../rig/serve.mjs';
import basic from './cases/basic.mjs';
import browser from './cases/browser.mjs';
import hidden from './cases/hidden.mjs';
import safety from './cases/safety.mjs';
import scale from './cases/scale.mjs';
import time from './cases/time.mjs';
import visual from './cases/visual.mjs';

const CASES = { ...basic, ...scale, ...time, ...hidden, ...browser, ...visual, ...safety };

const ENDPOINTS = {
  '/slow': (response, { ms }) => setTimeout(() => response.end('ok'), Number(ms)).unref(),
  '/status': (response, { code }) => response.writeHead(Number(code)).end(),
  '/favicon.ico': (response) => response.writeHead(204).end(),
  '/events': (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'),
  '/attachment': (response, { name }) =>
    response.writeHead(200, { 'content-disposition': `attachment; filename=${name}` }).end('a,b\n'),
};

/** Serves each case at /<id>/, with its further pages beside it. */
export async function serveTruthSuite() {
  const { origin, close } = await serve(({ pathname, searchParams }, response) => {
    if (pathname in ENDPOINTS) return ENDPOINTS[pathname](response, Object.fromEntries(searchParams));
    const [, group, name, page] = pathname.split('/');
    const found = CASES[`${group}/${name}`];
    sendHtml(response, page ? found?.pages?.[page] : found?.html);
  });
  return { cases: Object.entries(CASES).map(([id, it]) => ({ ...it, id, url: `${origin}/${id}/` })), close };
}
