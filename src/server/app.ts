import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { messageOf } from '../../model/errors.js';
import { quoted } from '../../model/text.js';
import { ownSiteOnly, tokenRequired } from './access.js';
import { apiRoutes } from './api-routes.js';
import { statusOf } from './errors.js';
import { RunsFolder } from './runs/runs-folder.js';
import { viewerRoutes } from './viewer-routes.js';

export interface AppOptions {
  runsDir: string;
  /** The name or address that the server is bound to. */
  host: string;
  token?: string | undefined;
  onWarning: (message: string) => void;
}

const [SELF, NONE] = [["'self'"], ["'none'"]];

export function createApp({ runsDir, host, token, onWarning }: AppOptions): Hono {
  const runs = new RunsFolder(runsDir);
  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: SELF,
        objectSrc: NONE,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
      strictTransportSecurity: false,
    }),
    ownSiteOnly(host),
  );
  app.get('/health', (context) => context.json({ status: 'ok' }));
  if (token) app.use(tokenRequired(token));
  app.route('/api/runs', apiRoutes(runs, onWarning));
  app.route('/', viewerRoutes(runs));
  app.notFound(({ req, json }) => json({ detail: `there is no route ${req.method} ${quoted(req.path, 200)}` }, 404));
  app.onError((error, context) => {
    const status = statusOf(error);
    if (status === 500 && !context.req.raw.signal.aborted) onWarning(`${context.req.path}: ${messageOf(error)}`);
    return context.json({ detail: runs.withoutLocation(messageOf(error)) }, status);
  });
  return app;
}
