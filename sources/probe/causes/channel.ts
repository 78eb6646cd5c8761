// The probe and the script in the page's own world talk through events on `performance`: both worlds share it, and
// unlike the window it keeps its listeners through `document.open`.

export const ASK = ':ask';
export const REPLY = ':reply';
export const BUSY_CHANGED = ':busy';
/** Dispatched on an element to hand it to the probe. */
export const PICK = ':pick';
export const PERMISSION = ':permission';
/** These carry a DOM object as their `relatedTarget`. The first is followed by the kind of canvas. */
export const DRAWN = ':drawn-';
export const ROOT_ATTACHED = ':root';
export const CANVAS_KINDS = ['readable', 'unreadable', 'transferred'] as const;
export type CanvasKind = (typeof CANVAS_KINDS)[number];

/** These carry a timer's signature. The page's world says the first two, and the probe the last. */
export const IS_LOOP = ':loop';
export const IS_NO_LOOP = ':no-loop';
export const KNOWN_LOOP = ':known-loop';

/** From the probe. The first carries the kind of input; the second comes just before `BEGIN`, with a `StepStart`'s key. */
export const INPUT = ':input';
export const STEP_FLAG = ':step-flag';
/** The message that is about to be sent on a socket has changed nothing before. */
export const IDLE_SEND = ':idle-send';

export const BEGIN = 'begin';
export const CAUSE = 'cause';
/** As `CAUSE`, when the running task has changed the DOM, with or without news. */
export const MUTATED = 'mutated';
export const NO_NEWS = 'no news';
/** As `CAUSE`, when the running task has only written for screen readers. */
export const ANNOUNCED = 'announced';
export const TREE_CHANGED = 'tree changed';
export const TREE_SAME = 'tree same';
/** As `CAUSE`, when the running task has drawn on a canvas. */
export const DREW = 'drew';
/** Answered if the step has left out work that may yet bring something. */
export const UNAWAITED = 'unawaited';
export const STOP = 'stop';
export const WORK = 'work';
