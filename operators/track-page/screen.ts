import type { Address, FrameReading } from '../../model/capture.js';
import { type Box, type FrameOrigin, intersection, padded, placed } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';
import type { PageState } from '../../model/state.js';
import type { Documents } from './documents.js';
import type { RawNode } from './raw-tree.js';
import type { RefLedger } from './refs/ledger.js';

interface FramePlace extends FrameOrigin {
  visible: Box;
  /** The layout id of the frame's element. */
  parent: string | undefined;
}

/** What all the frames of a tab show, as one screen. */
export interface Screen extends Pick<PageState, 'layout' | 'viewport' | 'focused_ref' | 'selection' | 'vanished'> {
  /** By document. */
  places: Map<string, FrameOrigin>;
  /** The layout ids of what is under an endless animation. */
  endless: Set<string>;
  /** Where the page shows a secret. */
  secretBoxes: Box[];
  /** The refs of elements that are on screen and not in the tree. */
  decorations: Map<string, Address>;
}

export function composeScreen(
  main: FrameReading,
  frames: readonly FrameReading[],
  documents: Documents,
  ledger: RefLedger,
  previous: readonly LayoutEntry[],
): Screen {
  const { viewport } = main.reading;
  const whole = { x: 0, y: 0, ...viewport };
  const composer = new Composer(frames, documents, ledger, {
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

/** Of a container that is named after a secret, only its own words are: the rest may hold a change in the pixels. */
export function isPaintedOver(node: RawNode | undefined, isText: boolean, { exposing }: RefLedger): boolean {
  return (
    node !== undefined && exposing.has(node) && (isText || node.content.length === 0 || node.fields.control === true)
  );
}

class Composer {
  readonly #addresses = new Map<LayoutEntry, Address>();

  constructor(
    private readonly frames: readonly FrameReading[],
    private readonly documents: Documents,
    private readonly ledger: RefLedger,
    readonly screen: Screen,
  ) {}

  addFrame({ document, reading, touched: touchedIds }: FrameReading, place: FramePlace): void {
    const { screen } = this;
    const tree = this.documents.get(document);
    const idOf = (id: string): string => `${document}:${id}`;
    const touched = new Set(touchedIds);
    screen.places.set(document, place);
    if (reading.vanished.length > 0) screen.vanished = [...(screen.vanished ?? []), ...reading.vanished.map(idOf)];
    if (reading.selection)
      screen.selection = { text: reading.selection.text, box: placed(reading.selection.box, place) };
    const focused = reading.focused === undefined ? undefined : tree?.get(reading.focused);
    if (focused?.published && !focused.embedded) screen.focused_ref = focused.published.ref;

    for (const wire of reading.layout) {
      const { node: nodeId, endless, frame_box, clip: ownClip, ...rest } = wire;
      const visible = intersection(placed(ownClip ?? wire.box, place), place.visible);
      if (!visible) continue;
      const entry: LayoutEntry = { ...rest, id: idOf(wire.id), box: placed(wire.box, place) };
      if (visible.width < entry.box.width - 0.5 || visible.height < entry.box.height - 0.5) entry.clip = visible;
      const parent = wire.parent === undefined ? place.parent : idOf(wire.parent);
      if (parent !== undefined) entry.parent = parent;
      const node = nodeId === undefined ? undefined : tree?.get(nodeId);
      if (node?.published) entry.ref = node.published.ref;
      // Generated content has no box but its element's.
      const generated = ['before', 'after'].map((side) => tree?.get(`${wire.id}-${side}`));
      if ([node, ...generated].some((it) => isPaintedOver(it, wire.tag === '#text', this.ledger)))
        screen.secretBoxes.push(padded(visible, 1));
      if (node?.published?.unreadable) entry.picture = true;
      if (touched.has(wire.id)) entry.unsteady = true;
      if (endless) screen.endless.add(entry.id);
      screen.layout.push(entry);
      this.#addresses.set(entry, { document, id: wire.id });
      if (frame_box) this.#addChildFrame({ document, id: wire.id }, placed(frame_box, place), entry, reading.focused);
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

  #addChildFrame(element: Address, origin: Box, entry: LayoutEntry, parentFocus: string | undefined): void {
    const child = this.frames.find(({ document }) => {
      const owner = this.documents.get(document)?.owner;
      return owner?.document === element.document && owner.id === element.id;
    });
    const visible = intersection(origin, entry.clip ?? entry.box);
    if (!child || !visible) return;
    const { viewport } = child.reading;
    const { focused_ref } = this.screen;
    const scale = Math.abs(origin.width - viewport.width) <= 1 ? 1 : origin.width / viewport.width;
    this.addFrame(child, { origin, scale, visible, parent: entry.id });
    // Every frame has an active element, but only one has the focus.
    if (parentFocus !== element.id) this.screen.focused_ref = focused_ref;
  }
}
