import type { Protocol } from 'devtools-protocol';
import type { Address } from '../../model/capture.js';
import { BrowserDeltaError } from '../../model/errors.js';
import type { Work } from '../../model/happening.js';
import type { CdpSession } from '../cdp/port.js';
import type { ProbeApi, Reading } from '../probe/protocol.js';
import { ignoreFailure } from './deadline.js';

type CallArgument = Protocol.Runtime.CallArgument;

/** A serial that no reading is later than: against it, nothing is new. */
export const NO_BASELINE = Number.MAX_SAFE_INTEGER;
const OBJECT_GROUP = 'browserdelta';

let documents = 0;

/** Node's end of the probe in one document. */
export class FrameProbe {
  /** Tells this document from every other in the process. */
  readonly document = `d${++documents}`;
  /** How many it has sent. */
  patches = 0;
  /** The element that holds this frame, in its parent's document. */
  owner: { probe: FrameProbe; id: string } | undefined;
  /** The serial of the reading that the agent was last shown. */
  since = 0;
  work: Work[] = [];
  /** Whether anything has happened in it since it was last told that a step begins. */
  stirred = true;
  /** At the last reading. */
  onScreen = true;
  /** The last one that was made for a step. */
  reading: Reading | undefined;
  /** Whether a glance is known to reach it. */
  glances = false;
  #holdsObjects = false;
  /** The browser may never answer a call to a document that has gone. */
  readonly #unanswered = new Set<(error: Error) => void>();

  constructor(
    readonly session: CdpSession,
    readonly frameId: string,
    readonly contextId: number,
  ) {}

  /** Out of sight, with nothing going on. Its listeners are found by its parent's scan, if they share a process. */
  get isDormant(): boolean {
    return !this.stirred && !this.onScreen && this.reading !== undefined && this.session === this.owner?.probe.session;
  }

  addressOf(id: string): Address {
    return { document: this.document, id };
  }

  async call<Method extends keyof ProbeApi>(
    method: Method,
    ...args: Parameters<ProbeApi[Method]>
  ): Promise<Awaited<ReturnType<ProbeApi[Method]>>> {
    // JSON is several times faster than CDP's own serialisation.
    const { value } = await this.#invoke({
      functionDeclaration: `async (args) => JSON.stringify(await probe.${method}(...JSON.parse(args)))`,
      arguments: [{ value: JSON.stringify(args) }],
      awaitPromise: true,
    });
    return value === undefined ? value : JSON.parse(value);
  }

  /** Calls a method of the probe that takes or gives DOM objects. They stay alive until `releaseObjects`. */
  callWithObjects(
    method: string,
    args: CallArgument[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest> = {},
  ): Promise<Protocol.Runtime.RemoteObject> {
    this.#holdsObjects = true;
    return this.#invoke({ functionDeclaration: `(...args) => probe.${method}(...args)`, arguments: args, ...options });
  }

  /** The nodes as objects in the probe's world, without those that have gone. */
  async objectsOf(backendNodeIds: readonly number[]): Promise<CallArgument[]> {
    return (await this.objectsOrNulls(backendNodeIds)).filter(({ objectId }) => objectId);
  }

  async objectsOrNulls(backendNodeIds: readonly number[]): Promise<CallArgument[]> {
    this.#holdsObjects = true;
    const resolve = (backendNodeId: number) =>
      this.session
        .send('DOM.resolveNode', { backendNodeId, executionContextId: this.contextId, objectGroup: OBJECT_GROUP })
        .catch(ignoreFailure);
    const resolved = await Promise.all(backendNodeIds.map(resolve));
    return resolved.map((reply) => (reply?.object.objectId ? { objectId: reply.object.objectId } : { value: null }));
  }

  releaseObjects(): void {
    if (!this.#holdsObjects) return;
    this.#holdsObjects = false;
    this.session.send('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP }).catch(ignoreFailure);
  }

  /** Its document has gone. */
  abandon(): void {
    for (const reject of this.#unanswered) reject(new Error('Execution context was destroyed'));
    this.#unanswered.clear();
  }

  async #invoke(request: Protocol.Runtime.CallFunctionOnRequest): Promise<Protocol.Runtime.RemoteObject> {
    const { result, exceptionDetails } = await new Promise<Protocol.Runtime.CallFunctionOnResponse>(
      (resolve, reject) => {
        this.#unanswered.add(reject);
        this.session
          .send('Runtime.callFunctionOn', { executionContextId: this.contextId, objectGroup: OBJECT_GROUP, ...request })
          .then(resolve, reject)
          .finally(() => this.#unanswered.delete(reject));
      },
    );
    if (exceptionDetails)
      throw new ProbeError(`the probe failed: ${exceptionDetails.exception?.description ?? exceptionDetails.text}`);
    return result;
  }
}

/** The probe itself threw, as opposed to its document having gone. */
export class ProbeError extends BrowserDeltaError {
  override name = 'ProbeError';
}
