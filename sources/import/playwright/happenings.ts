import type { BrowserEvent } from '../../../model/happening.js';
import type { JsonDocument } from '../../../model/input/json.js';
import { checked } from '../checked.js';
import { DialogOpened, Download, EVENTS, PageError } from './format.js';

export interface TimedEvent {
  time: number;
  event: BrowserEvent;
}

/** What a line of the trace says that the browser did, if it is something that an agent is told. */
export function happeningIn(type: unknown, line: JsonDocument): TimedEvent | undefined {
  if (type === 'console') {
    const { time, messageType, text } = checked(EVENTS.console, line);
    // The network log has the same failure, with its URL.
    if (messageType !== 'error' || text.startsWith('Failed to load resource')) return undefined;
    return { time, event: { type: 'console_error', message: text } };
  }
  if (type === 'resource-snapshot') {
    const { _monotonicTime: time, request, response } = checked(EVENTS[type], line).snapshot;
    const { status, _failureText: reason } = response;
    const hasFailed = status >= 400 || (reason !== undefined && reason !== 'net::ERR_ABORTED');
    if (!hasFailed || request.url.endsWith('/favicon.ico')) return undefined;
    return { time, event: { type: 'network_error', ...request, ...(status >= 400 ? { status } : { reason }) } };
  }
  if (type !== 'event') return undefined;
  const { time, method, params } = checked(EVENTS.event, line);
  const event = pageEvent(method, params);
  return event && { time, event };
}

function pageEvent(method: string, params: unknown): BrowserEvent | undefined {
  const dialog = method === 'dialog' && DialogOpened.safeParse(params).data;
  if (dialog) return { type: 'dialog_opened', dialog };
  const thrown = method === 'pageError' && PageError.safeParse(params).data;
  if (thrown) return { type: 'console_error', message: thrown.error.error.message, uncaught: true };
  const download = method === 'download' && Download.safeParse(params).data;
  return download ? { type: 'download', filename: download.suggestedFilename, url: download.url } : undefined;
}

/** Equal events in a step are one, with a count. */
export function eventsBetween(events: readonly TimedEvent[], start: number, end: number): BrowserEvent[] {
  const tally = new Map<string, BrowserEvent>();
  for (const { time, event } of events) {
    if (time < start || time >= end) continue;
    const key = JSON.stringify(event);
    const earlier = tally.get(key);
    tally.set(key, earlier ? { ...event, count: (earlier.count ?? 1) + 1 } : event);
  }
  return [...tally.values()];
}
