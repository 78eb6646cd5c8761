import type { InputMessage } from '../probe/input/protocol.js';
import type { FrameProbe } from './frame-probe.js';
import type { RawChange } from './raw-tree.js';
import type { ScreenFrame } from './screencast.js';
import type { TabWatch } from './tab-watch.js';

/** What a live source tells whoever works out the steps of a browser that someone else drives. */
export interface Onlooker {
  /** How long a screencast frame waits for its acknowledgement. */
  readonly acknowledgeAfterMs: number;
  /** Called before the tab follows its session, so that the onlooker has each CDP event first. */
  onTab(tab: TabWatch): void;
  onInput(tab: TabWatch, probe: FrameProbe, message: InputMessage): void;
  /** Of the active tab. */
  onChanges(changes: readonly RawChange[]): void;
  /** Of the active tab. */
  onFrame(frame: ScreenFrame): void;
}
