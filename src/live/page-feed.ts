import { concat, defer, type Observable, Subject } from 'rxjs';
import type { Capture } from '../../model/capture.js';
import type { SourceEvent } from '../../model/event.js';
import type { Size } from '../../model/geometry.js';
import { type NamedSecret, placeholderOf } from '../../model/secrets/named.js';
import { decodedPasswordIn } from '../../model/secrets/secrets.js';
import type { Done } from '../../model/target/preferences.js';
import type { TreeNode } from '../../model/tree.js';
import { type PageQuery, PageTracker } from '../../operators/track-page/index.js';
import type { TabConnection } from '../../sources/browser/tab-connection.js';
import type { Masking } from '../session/masking.js';
import { captureLog } from './capture-log.js';
import { LayoutWatch } from './layout/watch.js';
import { RecentChanges } from './recent-changes.js';

const MAX_REPLAYED_EVENTS = 1000;

/** Feeds capture events, from a browser and from whoever drives it, through the page tracker. */
export class PageFeed {
  readonly #tracker = new PageTracker();
  readonly query: PageQuery = this.#tracker.query;
  readonly #log = captureLog();
  readonly #events = new Subject<SourceEvent>();
  /** What a subscriber needs of the past to fold the next step: its baseline, and the events that belong to it. */
  #past: SourceEvent[] = [];
  readonly events$: Observable<SourceEvent> = defer(() => concat([...this.#past], this.#events));

  readonly layout = new LayoutWatch(this.query);
  readonly recent = new RecentChanges();
  readonly named: readonly NamedSecret[];
  /** Among namesakes, a target prefers what follows from it. */
  lastAction: Done | undefined;
  /** The last that did more than fill something in, and the name of its target. A dialog since then asks about it. */
  lastPress: (Done & { name?: string | undefined }) | undefined;
  /** A list is being scrolled through, so what moves on screen does not move by itself. */
  isScanning = false;

  constructor({ values, named, patterns }: Masking = { values: [], named: [], patterns: [] }) {
    for (const pattern of patterns) this.push({ type: 'mask_pattern', pattern });
    this.named = named;
    for (const { name, value } of named) this.push({ type: 'secret', value, kind: 'named', mask: placeholderOf(name) });
    for (const value of values) this.push({ type: 'secret', value, kind: 'named' });
  }

  readonly push = (capture: Capture): void => {
    const timed = { ...capture, time: Date.now() };
    this.#log?.(timed);
    this.layout.take(capture);
    const event = this.#tracker.take(timed);
    if (!event) return;
    this.recent.take(event);
    if (capture.type === 'checkpoint' && capture.role.baseline)
      this.#past = capture.role.told ? [event] : [...this.#past, event];
    else if ((event.type === 'browser' || event.type === 'frame') && this.#past.length < MAX_REPLAYED_EVENTS)
      this.#past.push(event.type === 'frame' ? { type: 'frame', time: event.time } : event);
    this.#events.next(event);
  };

  end(error?: unknown): void {
    this.layout.stop();
    if (error === undefined) this.#events.complete();
    else this.#events.error(error);
  }

  /** The tab's tree as its probes last sent it. */
  tree({ main }: TabConnection): TreeNode | undefined {
    if (!main) return undefined;
    this.push({ type: 'tree_requested', document: main.document });
    return this.query.rootOf(main.document);
  }

  addSecret(value: string | undefined): void {
    if (value) this.push({ type: 'secret', value, kind: 'whole' });
  }

  addPasswordIn(url: string | null | undefined): void {
    this.addSecret(decodedPasswordIn(url));
  }

  /** For a source, which compares idle frames only while the tracker has a use for that. */
  readonly comparesFrames = (): Size | undefined =>
    this.query.needsFrames && !this.isScanning ? this.query.latest?.viewport : undefined;
}
