// What script in the page cannot see and CDP can: closed shadow roots, and event listeners.
import type { Protocol } from 'devtools-protocol';
import { ifGone, ignoreFailure, isGone } from './deadline.js';
import type { FrameProbe } from './frame-probe.js';

const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
/** An element that listens for more kinds of event than this is a framework's root, listening for its descendants. */
const MAX_EVENT_TYPES = 16;
/** With more listeners than this a scan is slow, and is repeated only when the tree has grown. */
const MAX_LISTENERS_SCANNED_ALWAYS = 1000;
const BATCH = 2000;

type Listener = Protocol.DOMDebugger.EventListener;

interface SerialisedNode {
  value?: { backendNodeId: number; shadowRoot?: { value?: { backendNodeId: number; mode?: string } } | null };
}

async function nodesFrom(probe: FrameProbe, method: 'shadowSuspects' | 'arrivals'): Promise<SerialisedNode[]> {
  const { deepSerializedValue } = await probe.callWithObjects(method, [], {
    serializationOptions: {
      serialization: 'deep',
      maxDepth: 2,
      additionalParameters: { maxNodeDepth: 0, includeShadowTree: 'none' },
    },
  });
  return deepSerializedValue?.value ?? [];
}

/** Hands the probe any closed roots among the elements that it suspects. Returns whether there were any. */
export async function openClosedRoots(probe: FrameProbe): Promise<boolean> {
  const elements = await nodesFrom(probe, 'shadowSuspects');
  const roots = elements.flatMap(({ value }) =>
    value?.shadowRoot?.value?.mode === 'closed' ? value.shadowRoot.value.backendNodeId : [],
  );
  if (roots.length > 0) await probe.callWithObjects('adoptRoots', await probe.objectsOf(roots));
  return roots.length > 0;
}

/** Tells one document's probe which elements listen for clicks. */
export class ListenerScan {
  /** Whether nodes have been added since the last scan. */
  treeGrew = true;
  /** A scan takes in the frames of the same process. This is set when it finds a change that may be in one of those. */
  framesChanged = false;
  /** Set when the latest scan has failed, other than by its document going. */
  hasFailed = false;
  #listening = new Set<number>();
  #listeners = 0;
  /** The latest scan took in only what had come to be shown. */
  #wasPartial = false;
  #document: Promise<string> | undefined;
  /** Resolves once the probe has heard of every scan so far. */
  #told: Promise<unknown> = Promise.resolve();
  /** Whether the document has been read with what a scan has found. */
  #hasRun = false;
  /** Whether a scan after the first has found anything, as it does where new nodes come with listeners of their own. */
  #hasFoundSince = false;

  constructor(private readonly probe: FrameProbe) {}

  get isLikelyToFind(): boolean {
    return !this.#hasRun || (this.treeGrew && this.#hasFoundSince);
  }

  /** Spares the first scan three round trips. */
  prepare(): void {
    this.#documentId().catch(ignoreFailure);
  }

  /** Does most of the first scan's work while the page is still loading. */
  runAhead(): void {
    this.#update().catch(ignoreFailure);
  }

  /** Returns whether anything has changed. `inPassing`: a later scan will come before the whole page is told. */
  async update(inPassing = false): Promise<boolean> {
    const isFirst = !this.#hasRun;
    this.#hasRun = true;
    this.treeGrew ||= isFirst;
    this.hasFailed = false;
    const hasFound = await this.#update(inPassing).catch((error: unknown) => {
      this.hasFailed = !isGone(error);
      return false;
    });
    this.#hasFoundSince ||= hasFound && !isFirst;
    return hasFound;
  }

  async #update(inPassing = false): Promise<boolean> {
    const isSlow = this.#listeners > MAX_LISTENERS_SCANNED_ALWAYS;
    if (isSlow && !this.treeGrew && (inPassing || !this.#wasPartial)) return this.#told.then(() => false);
    const isPartial = isSlow && inPassing;
    if (!isPartial) this.probe.call('forgetArrivals').catch(ignoreFailure);
    const found = clickedAmong(await (isPartial ? this.#scanArrivals() : this.#scanDocument()));
    const before = this.#listening;
    const now = isPartial ? new Set([...before, ...found]) : found;
    this.#wasPartial = isPartial;
    this.#listening = now;
    const added = [...now].filter((node) => !before.has(node));
    const removed = [...before].filter((node) => !now.has(node));
    const told = this.#told.then(() => Promise.all([this.#add(added), this.#drop(removed)]));
    this.#told = told.catch(ignoreFailure);
    await told;
    return added.length + removed.length > 0;
  }

  async #scanDocument(): Promise<Listener[]> {
    const listeners = await this.#listenersIn(await this.#documentId());
    this.#listeners = listeners.length;
    // The page answers in order, so this has seen the nodes of every patch so far.
    this.treeGrew = false;
    return listeners;
  }

  async #scanArrivals(): Promise<Listener[]> {
    const { session } = this.probe;
    const parts = await nodesFrom(this.probe, 'arrivals');
    this.treeGrew = false;
    const scan = async ({ value }: SerialisedNode): Promise<Listener[]> => {
      const objectId = await this.#inPageWorld(value?.backendNodeId);
      return this.#listenersIn(objectId).finally(
        () => void session.send('Runtime.releaseObject', { objectId }).catch(ignoreFailure),
      );
    };
    return (await Promise.all(parts.map((part) => scan(part).catch(ifGone)))).flatMap((it) => it ?? []);
  }

  async #listenersIn(objectId: string): Promise<Listener[]> {
    const { session } = this.probe;
    return (await session.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true })).listeners;
  }

  #documentId(): Promise<string> {
    this.#document ??= this.#pageDocument().catch((error: unknown) => {
      this.#document = undefined;
      throw error;
    });
    return this.#document;
  }

  async #pageDocument(): Promise<string> {
    const { session, contextId } = this.probe;
    const { result } = await session.send('Runtime.evaluate', { expression: 'document', contextId });
    const { node } = await session.send('DOM.describeNode', { objectId: result.objectId });
    return this.#inPageWorld(node.backendNodeId);
  }

  /** Asking for listeners through the probe's world can crash the renderer. */
  async #inPageWorld(backendNodeId: number | undefined): Promise<string> {
    // With no object group, CDP does not describe each handler.
    return (await this.probe.session.send('DOM.resolveNode', { backendNodeId })).object.objectId ?? '';
  }

  async #add(nodes: number[]): Promise<void> {
    for (let start = 0; start < nodes.length; start += BATCH) {
      const batch = nodes.slice(start, start + BATCH);
      const objects = await this.probe.objectsOrNulls(batch);
      const { value: own } = await this.probe.callWithObjects('addListeners', [{ value: batch }, ...objects]);
      this.framesChanged ||= own < batch.length;
    }
  }

  async #drop(nodes: number[]): Promise<void> {
    if (nodes.length > 0 && (await this.probe.call('dropListeners', nodes)) < nodes.length) this.framesChanged = true;
  }
}

function clickedAmong(listeners: readonly Listener[]): Set<number> {
  const typesOf = new Map<number, Set<string>>();
  for (const { backendNodeId, type } of listeners) {
    if (backendNodeId !== undefined)
      typesOf.set(backendNodeId, (typesOf.get(backendNodeId) ?? new Set<string>()).add(type));
  }
  const listensForClicks = (types: Set<string>): boolean =>
    types.size <= MAX_EVENT_TYPES && [...types].some((type) => CLICK_EVENTS.has(type));
  return new Set([...typesOf].filter(([, types]) => listensForClicks(types)).map(([node]) => node));
}
