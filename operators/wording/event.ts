import type { Size } from '../../model/geometry.js';
import type { BrowserEvent } from '../../model/happening.js';
import type { ScrollPosition } from '../../model/layout.js';
import { MAX_FAILURE_CHARS, type StackFrame } from '../../model/log.js';
import type { NativeDialog } from '../../model/state.js';
import { clipped, printable, quoted } from '../../model/text.js';
import { alikeWords, findingWords, restyledWords } from './finding.js';
import { address, counted, ownWords, title } from './node.js';

const MAX_MESSAGE_CHARS = 300;
/** A path that is cut is of no use. */
const MAX_PATH_CHARS = 4096;
/** The path says which request failed. */
const LONG_QUERY = /\?.{80,}/s;

/** A browser event in one line. Addresses on the origin of `pageUrl` are given as paths. */
export function eventWords(event: BrowserEvent, pageUrl: string): string {
  return singleEventWords(event, pageUrl) + timesWords(event.count);
}

export const timesWords = (count = 1): string => (count > 1 ? ` (${count} times)` : '');
export const frameWords = (at?: StackFrame): string => (at ? ` at ${address(at.file)}:${at.line}:${at.column}` : '');

export function dialogWords({ type, message, default_text }: NativeDialog): string {
  const offered = default_text ? ` = ${quoted(default_text, MAX_MESSAGE_CHARS)}` : '';
  return `${type}${message ? ` ${quoted(message, 2 * MAX_MESSAGE_CHARS)}` : ''}${offered}`;
}

/** What follows the name of the first element. */
export function unseenWords({ node, elements, words, where }: BrowserEvent & { type: 'unseen_change' }): string {
  return `${node && elements > 1 ? ` and ${elements - 1} more` : ''} ${ownWords(words)}${where ? ` (${where})` : ''}`;
}

function singleEventWords(event: BrowserEvent, pageUrl: string): string {
  switch (event.type) {
    case 'dialog_opened':
      return dialogWords(event.dialog);
    case 'dialog_closed':
      return `${dialogWords({ ...event.dialog, default_text: undefined })} ${event.accepted ? 'accepted' : 'dismissed'}`;
    case 'tab_opened':
      return `tab ${event.tab} opened${event.url === pageUrl ? '' : ` ${address(event.url, pageUrl)}`}`;
    case 'tab_closed':
      return `tab ${event.tab} closed`;
    case 'download':
      if (event.path !== undefined) {
        // It is numbered if its name was taken.
        const name = event.path.endsWith(event.filename) ? '' : ` ${quoted(event.filename, MAX_MESSAGE_CHARS)}`;
        return `download${name} saved as ${quoted(event.path, MAX_PATH_CHARS)} (${counted(event.size ?? 0, 'byte')})`;
      }
      return `download ${quoted(event.filename, MAX_MESSAGE_CHARS)}${event.error ? ` failed ${quoted(event.error, MAX_MESSAGE_CHARS)}` : ''}`;
    case 'blocked':
      return `blocked ${event.what} ${address(event.url)} (${printable(clipped(event.reason, MAX_MESSAGE_CHARS))})`;
    case 'network_error': {
      const { method, url, status, reason, message } = event;
      const why = message ? ` ${quoted(message, MAX_FAILURE_CHARS)}` : '';
      const outcome = status ? status + why : reason && quoted(reason, MAX_MESSAGE_CHARS);
      const verb = method ? printable(clipped(method, 20)) : 'request';
      return [verb, url && address(url.replace(LONG_QUERY, '?…'), pageUrl), 'failed', outcome]
        .filter(Boolean)
        .join(' ');
    }
    case 'console_error':
      return `${event.uncaught ? 'uncaught' : 'console error'} ${quoted(event.message, MAX_MESSAGE_CHARS)}${frameWords(event.at)}`;
    case 'unseen_change':
      return (event.node ? title(event.node, 40) : counted(event.elements, 'element')) + unseenWords(event);
    case 'layout_finding':
      return findingWords(event.finding) + alikeWords(event);
    case 'restyled':
      return restyledWords(event);
    case 'notice':
      return printable(clipped(event.message, MAX_MESSAGE_CHARS));
  }
}

/** Zoom and fractional sizes leave a scroller this far short of its end. */
const SLACK_PX = 2;

/** `screen 2 of 5`, or nothing when all fits in `frame`. Only the very top is screen 1, and only the end is the last. */
export function positionWords(scroll: ScrollPosition, frame: Size): string {
  const down = along(scroll.y, scroll.height, frame.height);
  const across = along(Math.abs(scroll.x), scroll.width, frame.width);
  return [down && `screen ${down}`, across && `across ${across}`].filter(Boolean).join(', ');
}

function along(offset: number, length: number, frame: number): string {
  const range = length - frame;
  if (range <= SLACK_PX || frame <= 0) return '';
  const screens = Math.ceil(length / frame);
  if (offset <= 0) return `1 of ${screens}`;
  if (offset >= range - SLACK_PX) return `${screens} of ${screens}, the end`;
  const tenths = Math.min(10 + Math.max(1, Math.round((10 * offset) / frame)), 10 * screens - 1);
  return `${tenths / 10} of ${screens}`;
}
