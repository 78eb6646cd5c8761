import { type Box, intersection, padded } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';
import type { PageState } from '../../model/state.js';
import type { Reading, WireLayoutEntry } from '../probe/protocol.js';
import type { FrameProbe } from './frame-probe.js';
import type { Address, RefLedger } from './refs/ledger.js';
import type { TabReading } from './tab-reading.js';

/** Where a frame's own coordinates lie in the top viewport. */
export interface FramePlace {
  origin: Box;
  scale: number;
  visible: Box;
  /** The layout id of the frame's element. */
  parent: string | undefined;
}

/** What all the frames of a tab show, as one screen. */
export interface Screen extends Pick<PageState, 'layout' | 'viewport' | 'focused_ref' | 'selection' | 'vanished'> {
  places: Map<FrameProbe, FramePlace>;
  /** The layout ids of what is under an endless animation. */
  endless: Set<string>;
  /** Where the page shows a secret. */
  secretBoxes: Box[];
  /** The refs of elements that are on screen and not in the tree. */
  decorations: Map<string, Address>;
}

export function composeScreen(
  main: FrameProbe,
  reading: TabReading,
  ledger: RefLedger,
  previous: readonly LayoutEntry[],
): Screen {
  const { viewport } = reading.readings.get(main) as Reading;
  const whole = { x: 0, y: 0, ...viewport };
  const composer = new Composer(reading, ledger, {
    layout: [],
    viewport,
    places: new Map(),
    endless: new Set(),
    secretBoxes: [],
    decorations: new Map(),
  });
  composer.addFrame(main, { origin: whole, scale: 1, visible: whole, parent: undefined });
  composer.nameDecorations(previous);
  return composer.screen;
}

class Composer {
  readonly #addresses = new Map<LayoutEntry, Address>();

  constructor(
    private readonly reading: TabReading,
    private readonly ledger: RefLedger,
    readonly screen: Screen,
  ) {}

  addFrame(probe: FrameProbe, place: FramePlace): void {
    const { screen } = this;
    const reading = this.reading.readings.get(probe) as Reading;
    const idOf = (id: string): string => `${probe.tree.key}:${id}`;
    const touched = new Set(this.reading.touched.get(probe));
    screen.places.set(probe, place);
    if (reading.vanished.length > 0) screen.vanished = [...(screen.vanished ?? []), ...reading.vanished.map(idOf)];
    if (reading.selection)
      screen.selection = { text: reading.selection.text, box: placed(reading.selection.box, place) };
    const focused = reading.focused === undefined ? undefined : probe.tree.get(reading.focused);
    if (focused?.published && !focused.embedded) screen.focused_ref = focused.published.ref;

    for (const wire of reading.layout) {
      const { node: nodeId, endless, frame_box, clip: ownClip, ...rest } = wire;
      const visible = intersection(placed(ownClip ?? wire.box, place), place.visible);
      if (!visible) continue;
      const entry: LayoutEntry = { ...rest, id: idOf(wire.id), box: placed(wire.box, place) };
      if (visible.width < entry.box.width - 0.5 || visible.height < entry.box.height - 0.5) entry.clip = visible;
      const parent = wire.parent === undefined ? place.parent : idOf(wire.parent);
      if (parent !== undefined) entry.parent = parent;
      const node = nodeId === undefined ? undefined : probe.tree.get(nodeId);
      if (node?.published) entry.ref = node.published.ref;
      if (node && this.ledger.exposing.has(node)) screen.secretBoxes.push(padded(visible, 1));
      if (node?.published?.unreadable) entry.picture = true;
      if (touched.has(wire.id)) entry.unsteady = true;
      if (endless) screen.endless.add(entry.id);
      screen.layout.push(entry);
      this.#addresses.set(entry, { tree: probe.tree, id: wire.id });
      if (frame_box) this.#addChildFrame(probe, wire, placed(frame_box, place), entry, reading.focused);
    }
  }

  /** A bar or a dot gets a ref only once there is something to say about it, which keeps the numbers small. */
  nameDecorations(previous: readonly LayoutEntry[]): void {
    const { layout, endless, decorations } = this.screen;
    const before = new Map(previous.map((entry) => [entry.id, entry]));
    const parents = new Set(layout.map(({ parent }) => parent));
    for (const entry of layout) {
      if (entry.ref !== undefined || entry.tag === '#text') continue;
      const old = before.get(entry.id);
      const resized = old && (old.box.width !== entry.box.width || old.box.height !== entry.box.height);
      const isMark = (entry.filled || entry.picture) && !parents.has(entry.id);
      const notable =
        endless.has(entry.id) ||
        (old && old.paint !== entry.paint) ||
        (isMark && (entry.picture || entry.born || entry.restyled || resized));
      const oldRef = old?.ref !== undefined && this.ledger.decorations.has(old.ref) ? old.ref : undefined;
      if (oldRef === undefined && !notable) continue;
      entry.ref = oldRef ?? this.ledger.newRef();
      decorations.set(entry.ref, this.#addresses.get(entry) as Address);
    }
  }

  #addChildFrame(
    parent: FrameProbe,
    wire: WireLayoutEntry,
    origin: Box,
    entry: LayoutEntry,
    parentFocus: string | undefined,
  ): void {
    const found = [...this.reading.readings].find(([{ owner }]) => owner?.probe === parent && owner.id === wire.id);
    const visible = intersection(origin, entry.clip ?? entry.box);
    if (!found || !visible) return;
    const [child, { viewport }] = found;
    const { focused_ref } = this.screen;
    const scale = Math.abs(origin.width - viewport.width) <= 1 ? 1 : origin.width / viewport.width;
    this.addFrame(child, { origin, scale, visible, parent: entry.id });
    // Every frame has an active element, but only one has the focus.
    if (parentFocus !== wire.id) this.screen.focused_ref = focused_ref;
  }
}

export function placed({ x, y, width, height }: Box, { origin, scale }: Pick<FramePlace, 'origin' | 'scale'>): Box {
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: width * scale, height: height * scale };
}

export function inFrame({ x, y, width, height }: Box, { origin, scale }: FramePlace): Box {
  return { x: (x - origin.x) / scale, y: (y - origin.y) / scale, width: width / scale, height: height / scale };
}

/** The changed places about which the layouts have nothing to say, so that the probe may have missed something. */
export function unaccountedPlaces(
  changed: readonly Box[],
  before: readonly LayoutEntry[],
  after: readonly LayoutEntry[],
): Box[] {
  const old = new Map(before.map((entry) => [entry.id, entry]));
  const accounted: Box[] = [];
  for (const entry of after) {
    const was = old.get(entry.id);
    old.delete(entry.id);
    const same =
      was &&
      was.paint === entry.paint &&
      was.focused === entry.focused &&
      JSON.stringify(was.box) === JSON.stringify(entry.box);
    const draws = entry.filled || entry.picture || entry.tag === '#text';
    if (entry.picture || entry.unsteady || entry.focused || (draws && !same))
      accounted.push(entry.box, was?.box ?? entry.box);
  }
  accounted.push(...Array.from(old.values(), ({ box }) => box));
  return changed.filter((place) => !accounted.some((box) => intersection(padded(box, 2), place)));
}
