import { paintOver } from '../../imaging/paint.js';
import type { SourceEvent } from '../../model/event.js';
import type { Box } from '../../model/geometry.js';
import type { ImageHandle } from '../../model/image.js';
import type { PageState, Snapshot } from '../../model/state.js';
import type { TreeNode } from '../../model/tree.js';
import type { Reading } from '../probe/protocol.js';
import { abortable } from './deadline.js';
import { type FrameProbe, NO_BASELINE } from './frame-probe.js';
import { openClosedRoots } from './hidden-parts.js';
import { changedPlaces, MotionWatch } from './memory/motion.js';
import { NoiseWatch } from './memory/noise.js';
import { RevertWatch } from './memory/reverts.js';
import { TransientWatch } from './memory/transients.js';
import type { RawTree } from './raw-tree.js';
import { RefLedger } from './refs/ledger.js';
import { composeScreen, inFrame, type Screen, unaccountedPlaces } from './screen.js';
import type { Secrets } from './secrets.js';
import { eachProbe, readFrame, type TabReading } from './tab-reading.js';
import type { TabWatch } from './tab-watch.js';

export type Checkpoint = Omit<Extract<SourceEvent, { type: 'checkpoint' }>, 'type' | 'time'>;

export interface CheckpointRole {
  /** The agent is told about the noise and what has gone. */
  told: boolean;
  /** Later deltas are taken against it. */
  baseline: boolean;
}

/** Turns readings of a tab into masked snapshots, and remembers the one that the agent was last shown. */
export class Checkpoints {
  readonly ledger: RefLedger;
  readonly noise = new NoiseWatch();
  readonly transients = new TransientWatch();
  readonly reverts = new RevertWatch();
  readonly motion = new MotionWatch();
  #baseline: { probe: FrameProbe; snapshot: Snapshot; unpainted: ImageHandle | undefined } | undefined;
  #latest: Snapshot | undefined;
  #goneTrees: RawTree[] = [];

  constructor(private readonly secrets: Secrets) {
    this.ledger = new RefLedger(secrets);
  }

  get baselineProbe(): FrameProbe | undefined {
    return this.#baseline?.probe;
  }

  get latest(): Snapshot | undefined {
    return this.#latest;
  }

  noteDocumentGone(tree: RawTree): void {
    // A frame's refs may yet be handed on to its next document; a page's never are.
    if (this.#goneTrees.push(tree) > 100) this.ledger.forget(this.#goneTrees.shift()?.takeBuried() ?? []);
  }

  /** The tab's tree as its probes last sent it. */
  publish(tab: TabWatch): TreeNode | undefined {
    const root = tab.main?.tree.root;
    if (!root) return undefined;
    tab.embedFrames();
    this.secrets.settlePartials();
    const tree = this.ledger.publish(root);
    const trees = [...this.#goneTrees.splice(0), ...Array.from(tab.probes.values(), (probe) => probe.tree)];
    for (const raw of trees) this.ledger.forget(raw.takeBuried());
    return tree;
  }

  /** Nothing when the tab's main frame has not answered. */
  async make(
    tab: TabWatch,
    reading: TabReading,
    role: CheckpointRole,
    deadline: AbortSignal = new AbortController().signal,
  ): Promise<Checkpoint | undefined> {
    const { main } = tab;
    if (!main || !reading.readings.has(main)) return undefined;
    const baseline = this.#baseline?.probe === main ? this.#baseline : undefined;
    const previous = baseline?.snapshot.state.layout ?? [];
    const compose = (): { tree: TreeNode; screen: Screen } | undefined => {
      const tree = tab.main === main ? this.publish(tab) : undefined;
      return tree && { tree, screen: composeScreen(main, reading, this.ledger, previous) };
    };
    let page = compose();
    if (!page) return undefined;
    const { image: unpainted } = reading;
    const changed =
      unpainted && baseline?.unpainted && (await changedPlaces(baseline.unpainted, unpainted, page.screen.viewport));
    if (
      changed &&
      (await abortable(
        deadline,
        this.#lookAgain(tab, reading, page.screen, unaccountedPlaces(changed, previous, page.screen.layout)),
      ).catch((error: unknown) => {
        if (!deadline.aborted) throw error;
      }))
    )
      page = compose() ?? page;

    const { screen, tree } = page;
    const noise = [
      ...this.noise.marks(Date.now(), role.told),
      ...this.motion.marks(screen, changed, this.ledger.actedOn, role.told),
    ];
    const gone = this.#gone(role);
    const state = this.#stateOf(tab, main, reading.readings.get(main) as Reading, tree, screen);
    const image =
      unpainted && screen.secretBoxes.length > 0
        ? await paintOver(unpainted, screen.secretBoxes, screen.viewport)
        : unpainted;
    const snapshot = image ? { state, image } : { state };
    this.#latest = snapshot;
    this.ledger.decorations = screen.decorations;
    if (role.baseline) {
      this.#baseline = { probe: main, snapshot, unpainted };
      this.#markShown(state);
      for (const [probe, { serial }] of reading.readings) probe.since = serial;
    }
    return { snapshot, gone, noise };
  }

  /** For a tab that cannot be read, as under a dialog: its last patches, on the last screen, with no image. */
  lastKnown(tab: TabWatch | undefined, role: CheckpointRole): Checkpoint {
    const last = this.#latest?.state;
    const tree = (tab && this.publish(tab)) ?? { ref: this.ledger.newRef(), role: 'page' };
    const {
      vanished: _vanished,
      dialog: _dialog,
      tabs: _tabs,
      ...kept
    } = last?.tree.ref === tree.ref ? last : blankState(last);
    const state: PageState = {
      ...kept,
      tree,
      url: this.secrets.mask(last?.tree.ref === tree.ref ? last.url : (tab?.url ?? 'about:blank')),
    };
    this.#latest = { state };
    if (role.baseline) this.#markShown(state);
    return { snapshot: this.#latest, gone: this.#gone(role) };
  }

  #gone({ baseline }: CheckpointRole): Checkpoint['gone'] {
    return [
      ...this.transients.gone((node) => this.noise.isNoise(node), baseline),
      ...this.reverts.reverted(baseline),
    ].map((transient) => ({ ...transient, text: this.secrets.maskPassing(transient.text) }));
  }

  #markShown(state: PageState): void {
    this.ledger.markShown();
    this.secrets.noteShown(state);
  }

  /** Changed pixels over ordinary content make the probe read that place again. Returns whether it found anything. */
  async #lookAgain(tab: TabWatch, reading: TabReading, screen: Screen, places: Box[]): Promise<boolean> {
    if (places.length === 0) return false;
    let found = false;
    await eachProbe(tab, async (probe) => {
      const place = screen.places.get(probe);
      if (!place) return;
      const suspects = await probe.call(
        'lookAt',
        places.map((box) => inFrame(box, place)),
      );
      if (!(suspects > 0 && (await openClosedRoots(probe))) && !probe.tree.root?.dirty) return;
      reading.readings.set(
        probe,
        await readFrame(probe, this.#baseline?.probe === tab.main ? probe.since : NO_BASELINE),
      );
      found = true;
    });
    return found;
  }

  #stateOf(tab: TabWatch, main: FrameProbe, reading: Reading, tree: TreeNode, screen: Screen): PageState {
    const { layout, viewport, focused_ref, selection, vanished } = screen;
    const modal = reading.modal?.flatMap((id) => main.tree.get(id)?.published?.ref ?? []);
    if (!reading.url.startsWith('chrome-error:')) tab.url = reading.url;
    tab.title = reading.title;
    return {
      ...this.secrets.maskAll({ url: tab.url, title: tab.title, ...(selection && { selection }) }),
      tree,
      layout,
      viewport,
      scroll: reading.scroll,
      ...(vanished && { vanished }),
      ...(focused_ref !== undefined && { focused_ref }),
      ...(modal && { modal: { refs: modal } }),
    };
  }
}

function blankState(
  last: PageState | undefined,
): Omit<PageState, 'tree'> & Pick<PageState, 'title' | 'layout' | 'viewport' | 'scroll'> {
  const viewport = last?.viewport ?? { width: 0, height: 0 };
  return { url: '', title: '', layout: [], viewport, scroll: { x: 0, y: 0, ...viewport } };
}
