// What the probe and Node say to each other. Types only: this file is compiled on both sides.

import type { Cause, Reading as ScreenReading, WireLayoutEntry, WireNode, WirePatch } from '../../model/capture.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Work } from '../../model/happening.js';
import type { Scan } from '../../model/scan.js';
import type { Audit, EditSigns } from './audit/protocol.js';
import type { StepStart } from './causes/idle-work.js';
import type { InputMessage } from './input/protocol.js';
import type { ProsePart, StyleFacts } from './read/look-protocol.js';

export type { Cause, WireLayoutEntry, WireNode, WirePatch };

/** A change of colour, picture or place that a screenshot may not show. */
export interface WireUnseen {
  /** The element's layout id, and the tree node that it is or belongs to. */
  id: string;
  node?: string;
  /** Our own: `redrawn`, `turned red`. */
  words: string;
  /** Absent if the words say where, or it has just come into view. `unsure`: only the screenshot can tell. */
  sight?: 'off screen' | 'covered' | 'unsure';
  /** How many elements changed in this way, itself included. */
  count: number;
}

export interface Reading extends ScreenReading {
  /** What has changed out of sight since the reading `since`. */
  unseen?: WireUnseen[];
  /** What could not be checked, given only if nothing was found to have changed. */
  unchecked?: string[];
  edit?: EditSigns;
}

export type ProbeMessage =
  | { type: 'patch'; patch: WirePatch }
  | { type: 'work'; work: Work[] }
  /** The next message on a socket has changed nothing before. */
  | { type: 'idle_send' }
  /** A timer has proved to be a loop that changes nothing, or to be none. */
  | { type: 'loop'; signature: string; isLoop: boolean }
  | { type: 'secret'; value: string }
  | { type: 'download'; url: string }
  | { type: 'notice'; message: string }
  /** The browser has shown a validation message that is already in the tree. */
  | { type: 'refused'; message: string }
  /** The page has had a press. */
  | ({ type: 'pressed' } & PressOutcome)
  /** At a frame's first glance, and whenever one leaves elements in `shadowSuspects` or pictures to compare. */
  | { type: 'glanced'; hasSuspects: boolean }
  | InputMessage;

/** An element or a text, as a screenshot shows it. `box` is what its clipping ancestors leave of it. */
export interface Surveyed {
  tag: string;
  box: Box;
  /** The tree node that it is, or that this text is part of. */
  node?: string;
  /** For an element that is no node: the only node in it, or else the one that it is in. */
  near?: string;
  /** Where the pointer reaches it, if that was asked for and it is in the viewport. */
  spot?: Point | 'covered';
  frame_box?: Box;
}

/** What has happened since the frame that a reading belongs to. */
export interface ChangesSinceRead {
  /** Something other than background work changed the page. */
  changed: boolean;
  /** The layout ids of what changed, whatever the cause. */
  touched: string[];
}

export interface Obstacle {
  tag: string;
  text: string;
  /** It hangs from the field that has the focus. */
  isList?: boolean;
}

export interface PressOutcome {
  /** It was stopped, since it would have landed on this and not on its target. */
  stoppedBy?: Obstacle;
  /** Told later: the page kept the browser from ticking the box, following the link or sending the form. */
  cancelled?: true;
}

export type Aim =
  | { status: 'ready'; point: Point; box: Box; scrolled: boolean }
  | { status: 'covered'; by: Obstacle }
  | { status: 'gone' | 'hidden' | 'disabled' };

/** How a target takes a value. `native` is by being set. */
export type FieldKind = 'text' | 'editor' | 'slider' | 'dropdown' | 'native' | 'none';

export interface TypingRequest {
  text: string;
  secret: boolean;
  replace?: string;
  atCaret: boolean;
}

/** What a field has after typing: the text in some form, what it had, next to none of it, or the old text as well. */
export type Kept = 'text' | 'nothing' | 'little' | 'old-too';

export interface SliderState {
  now?: number;
  min?: number;
  max?: number;
  text?: string;
  /** The numbers around a slider that does not tell its value. */
  nearby: number[];
  locked: boolean;
  upright: boolean;
}

/** `expanded` is the page's own word. `floats` means that a box hangs from the dropdown's edge. */
export type ListState = 'expanded' | 'floats' | 'closed';

export interface OptionState {
  lines: string[];
  /** If it is itself a list, its items. */
  items: string[];
  /** A click would take it off again. */
  chosen: boolean;
  /** False for a copy that only a screen reader meets. */
  hasRoom: boolean;
  /** How many floating boxes it is in. */
  layers: number;
}

export interface Drop {
  shift: Point;
  /** What is dragged is in the same list as the target. */
  inList: boolean;
  /** It is already where it is wanted. */
  inPlace: boolean;
}

export type Typing =
  | { status: 'ready'; secret: boolean; empty: boolean }
  /** The probe set the value itself, as for a date or a slider. */
  | { status: 'set' }
  /** The words to replace stand in the field `count` times, and not once. */
  | { status: 'no-place'; count: number }
  | { status: 'gone' | 'disabled' | 'readonly' | 'not-editable' | 'rejected' | 'unfocusable' };

export interface KeyOutcome {
  /** The key went nowhere, since the page had moved the focus. */
  missed: boolean;
  /** The field has the focus. */
  ready: boolean;
  kept: Kept;
}

export type Choice =
  | { status: 'chosen' }
  | { status: 'dropdown' }
  | { status: 'slider' }
  | { status: 'no-option' | 'ambiguous'; options: string[] }
  | { status: 'gone' | 'disabled' | 'not-select' };

/** An element that a selector matched, and the tree nodes that it is or holds, or else the one that it is part of. */
export interface Match {
  id: string;
  nodes: string[];
  shown: boolean;
}

/** A list or an editor that draws only a part, and can be scrolled. `row` is the id of one of its rows, or its own. */
export interface ScrollableList {
  id: string;
  row: string;
  isText: boolean;
}

/** Not masked yet, so its rows are `ScannedNode`s. */
export type WireScan = Omit<Scan, 'ref'>;

/** What a colour or an icon says of a message. */
export type Tone = 'error' | 'warning' | 'success' | 'notice';

/** How some words, or a control, are drawn. A colour that the whole site wears has no tone. */
export interface MessageLook {
  text?: Tone;
  /** Of the background or border of a box that holds little else. */
  box?: Tone;
  icon?: Tone;
  /** It has the red that the site wears anyway. */
  brandRed?: boolean;
  /** The box's background is a pale colour, or a dim one on a dark page. */
  tinted?: boolean;
  errorClass?: boolean;
  /** A screen reader would interrupt for it. */
  announced?: boolean;
  floats?: boolean;
  /** Its box is as small as a badge. */
  pill?: boolean;
  besideText?: boolean;
  /** The id of the field that it belongs to. */
  field?: string;
}

/** Everything that Node may ask of the probe with plain values. An `id` is a tree node's, or a match's. */
export interface ProbeApi {
  /** A step starts: whatever is running now is not its work. */
  begin(start?: StepStart): void;
  /** Resolves in the next animation frame in which nothing is scrolling. */
  nextFrame(): Promise<void>;
  /** The same, and a frame later if it `isPictured`: a reading before then would hold up the screenshot. */
  frameDrawn(isPictured?: boolean): Promise<void>;
  /** All that is shown by now is about to be scanned for listeners. */
  forgetArrivals(): void;
  /** These nodes, by the browser's ids, listen for clicks no more. Returns how many were this document's. */
  dropListeners(nodeIds: number[]): number;
  /** Has the next patch be the whole tree. */
  resend(): void;
  /** Sends any patch that is due. */
  flush(): void;
  /** Looks for changes that fire no event, sends the patch, and describes the screen. */
  read(since: number): Reading;
  /** The document as of the last reading, for a reader. */
  prose(): ProsePart[];
  styleFacts(id: string, names: string[]): StyleFacts | undefined;
  /** Also reports the work that is pending. */
  changesSinceRead(): ChangesSinceRead;
  /** Reads the whole document again. */
  refresh(): void;
  /** Reads again whatever lies in these boxes; returns how many elements now wait in `shadowSuspects`. */
  lookAt(boxes: Box[]): number;
  query(engine: 'css' | 'xpath', selector: string): Match[] | 'invalid';
  /** The elements on which the pick event has been dispatched since the last call. */
  picked(): Match[];
  /** Scrolls the element into view if need be, and finds a point at which the pointer reaches it. The next press is then
   * stopped unless it lands on the element. `words` is the part of its name that the agent asked for. */
  aim(id: string, purpose: 'press' | 'hover', words?: string): Aim;
  /** The same for a point inside a child frame, given in that frame's coordinates. */
  aimThrough(frameId: string, point: Point): Aim;
  /** For a press at a point, or a key: tells whether the page cancels the click that comes of it. */
  watchClick(): void;
  focus(id: string): boolean;
  focusIsSecret(): boolean;
  /** The document's own, which for a sandboxed or a blank frame is not that of its address. */
  origin(): string;
  /** Whether a key would go to this document, and not to a frame in it or around it. */
  holdsFocus(): boolean;
  /** The next key is part of a secret. */
  expectSecret(): void;
  /** Timers that earlier pages of the site have shown to be loops that change nothing. */
  knowLoops(signatures: string[]): void;
  /** Waits for the work that the action has started so far, and says whether it is over. */
  settled(maxMs: number, which: 'brief' | 'all'): Promise<boolean>;
  /** Takes the focus off a field that has been edited, so that it fires `change`. False if there is none. */
  leaveField(): boolean;
  returnToField(): void;
  /** Makes this the field of the calls that follow. `press` is the id of what a person would press first. */
  approachField(id: string, keepsText: boolean): { kind: FieldKind; press?: string };
  startTyping(request: TypingRequest): Promise<Typing>;
  selectAllKey(): string;
  copyFromEditor(): string;
  pasteInEditor(text: string): void;
  sliderState(id: string): SliderState | undefined;
  focusSlider(id: string): boolean;
  /** The nodes of a dropdown itself, and then those of each list that belongs to it. */
  listsOf(id: string): string[][];
  /** The nodes of the dropdown that these words are the label of. */
  labelledBy(id: string): string[];
  /** Whether it looks like a dropdown that shows its choice. */
  showsChoice(id: string): boolean;
  /** Waits until the page has answered the pointer's move to what was aimed at. */
  hovered(): Promise<void>;
  /** Whether two buttons send one form in the same way. */
  submitAlike(id: string, otherId: string): boolean;
  /** The nodes that would show something hidden which has these words. */
  openersOf(words: string): string[];
  /** The value beside a label in the target that has these words. */
  textBeside(id: string, words: string): string | undefined;
  /** The id of the box to press for a field that something is drawn over. */
  faceOf(id: string): string | undefined;
  optionState(id: string): OptionState | undefined;
  scrollList(optionId: string, toStart: boolean): boolean;
  listState(id: string): ListState;
  dismiss(id: string): void;
  checkable(id: string): { id: string; state: boolean | 'mixed'; isRadio: boolean } | undefined;
  dropAt(dragged: string | null, onto: string, aimed: Point, place: 'before' | 'after' | null): Drop | undefined;
  /** Stops every key that would not land in the field last focused by `startTyping` or `focus`, which may be in another frame. */
  guardKeys(fieldIsHere: boolean): void;
  /** What became of the last key. The field gets the focus back if it missed it, or if there are `more`. */
  checkKey(more: boolean): KeyOutcome;
  releaseKeys(): void;
  /** `isExact` takes only an option with this very label or value. */
  choose(id: string, option: string, isExact: boolean): Choice;
  /** Scrolls what a wheel over the element (or the page) would. False when only the page's script can. */
  scroll(id: string | null, by: Point): boolean;
  partialLists(): ScrollableList[];
  /** Reads one of them from row `skip` on, and scrolls back. Nothing, if it had drawn all that it has. */
  scan(id: string, skip: number, maxMs: number): Promise<WireScan | undefined>;
  /** Counts its rows that hold these words, and scrolls to the row if there is just one. */
  seek(id: string, words: string, maxMs: number): Promise<number>;
  survey(beyondViewport: boolean, withSpots: boolean): Surveyed[];
  /** Scrolls the element into view unless all of it is there, and gives its box. */
  reveal(id: string): Box | undefined;
  hideCaret(hidden: boolean): void;
  /** Measures what is wrong with the layout. */
  audit(): Promise<Audit>;
  /** The same, a little at a time, of the page as it was last read. Nothing, if a step or an edit comes first. */
  auditAsRead(): Promise<Audit | undefined>;
  /** `fresh` are all the nodes that came with these. */
  messageLooks(ids: string[], fresh: string[]): MessageLook[];
  /** For another program: a unique CSS selector for the element of this kind that the target is, labels or holds. */
  selectorOf(id: string, kind: string): string | undefined;
  /** Reading `since` has been shown, and the reading that comes with the next input is to be taken against it. */
  noteShown(since: number): void;
  stop(): void;
}

export interface ProbeSettings {
  /** The name of the CDP binding that carries messages. */
  binding: string;
  /** The prefix of the DOM events between the probe and the script in the page's own world. */
  channel: string;
  /** Whether someone else drives the page, so that the probe must report their input. */
  watchInput: boolean;
}
