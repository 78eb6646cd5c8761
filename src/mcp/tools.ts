import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { messageOf } from '../../model/errors.js';
import type { Observation } from '../../model/observation.js';
import { ActionFailure } from '../actions/context.js';
import { packageVersion } from '../cli/package-files.js';
import type { SessionHost } from '../host/session-host.js';
import type { SessionOptions } from '../session-options.js';
import { text } from './fit.js';
import { nextStepAfter, observationResult, screenshotResult } from './results.js';
import { ActInput, ObserveInput, OpenInput, ScreenshotInput } from './schemas.js';

const OPEN = 'Open a page in the browser. Returns its text, with refs such as e12.';
const ACT =
  'Do one action, or several with next. Waits for the page, then returns only what changed (+ added, - removed, ~ changed, ! event), ' +
  'with images where text cannot tell it. No need to observe afterwards.';
const OBSERVE = 'Look without acting. With no options, returns what changed since the last result.';
const SCREENSHOT = 'A picture of the viewport. Costs far more tokens than observe.';

export function toolServer(host: SessionHost, options: SessionOptions): McpServer {
  const server = new McpServer({ name: 'browserdelta', version: packageVersion() });
  const annotations = { readOnlyHint: true };
  const step = (
    { mcpReq }: ServerContext,
    take: (cancelled: AbortSignal) => Promise<Observation | undefined>,
  ): Promise<CallToolResult> =>
    host.inTurn(async () => {
      mcpReq.signal.throwIfAborted();
      const observations = host.withUnread(await take(mcpReq.signal));
      if (mcpReq.signal.aborted) host.keepUnread(observations);
      return observationResult(observations);
    });

  server.registerTool('open', { description: OPEN, inputSchema: OpenInput }, ({ url }, context) =>
    step(context, (cancelled) => host.open(url, options, cancelled)).catch(failure),
  );
  server.registerTool('act', { description: ACT, inputSchema: ActInput }, ({ next, ...action }, context) =>
    step(context, (cancelled) => host.act(next ? [action, ...next] : action, cancelled)).catch(failure),
  );
  server.registerTool('observe', { description: OBSERVE, inputSchema: ObserveInput, annotations }, (look, context) =>
    step(context, (cancelled) => host.act({ type: 'observe', options: look }, cancelled)).catch(failure),
  );
  server.registerTool('screenshot', { description: SCREENSHOT, inputSchema: ScreenshotInput, annotations }, (what) =>
    host.inTurn(async () => screenshotResult(await host.session.screenshot(what))).catch(failure),
  );
  server.registerTool('close', { description: 'Close the browser.' }, async () => ({
    content: [text((await host.close()) ? 'closed' : 'no page is open')],
  }));
  return server;
}

function failure(error: unknown): CallToolResult {
  // A screenshot's error has the failure of its target as its cause.
  const code = [error, (error as Error | undefined)?.cause].find((it) => it instanceof ActionFailure)?.code;
  return { content: [messageOf(error), ...nextStepAfter(code)].map(text), isError: true };
}
