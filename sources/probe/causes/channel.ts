// The probe and the script in the page's own world talk through events on `performance`: both worlds share it, and
// unlike the window it keeps its listeners through `document.open`.

export const ASK = ':ask';
export const REPLY = ':reply';
export const BUSY_CHANGED = ':busy';
/** Dispatched on an element to hand it to the probe. */
export const PICK = ':pick';
export const PERMISSION = ':permission';

export const BEGIN = 'begin';
export const CAUSE = 'cause';
export const STOP = 'stop';
export const WORK = 'work';
