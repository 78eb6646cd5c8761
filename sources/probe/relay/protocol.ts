// What the relay and Node say to each other. Types only: this file is compiled on both sides.

/** In base64: a whole PNG, or a deflated delta against the screenshot that Node has named as its base. */
export type Picture = { png: string } | { delta: string };

export interface RelayedFrame {
  /** The number of the screencast that it belongs to. */
  cast: number;
  /** To acknowledge it with. */
  sessionId: number;
  timestamp?: number;
  /** The length of its PNG in base64. */
  size: number;
  /** Absent when it would be large. */
  picture?: Picture;
  /** Where it differs from the frame before. `runs` is deflated base64 of 16-bit triples: row, start and end. */
  changed?: { width: number; height: number; runs: string };
}

export interface Command {
  method: string;
  params: object;
}

/** How many rounds went through, and the reply that ended the next one: its `value`, or none if it was an error. */
export interface Turns {
  done: number;
  stop?: { value?: unknown };
}

export interface RelayApi {
  /** Sends each command when the one before it has been answered, until one fails or evaluates to a value. */
  inTurn(tab: string, rounds: Command[][]): Promise<Turns>;
  /** Sends a command on the relay's own session with the tab. */
  forward(tab: string, method: string, params?: object): Promise<void>;
  /** Keeps the screenshot under the number `serial`, for a later call to name as its `base`. */
  screenshot(tab: string, serial: number, base: number | null): Promise<Picture>;
  /** Each frame comes as a call of the binding. */
  startCast(tab: string, cast: number, base: number | null, compares: boolean): Promise<void>;
}

export interface RelayBindings {
  /** The browser's own, through which the relay speaks CDP. */
  cdp: string;
  /** Carries frames to Node. */
  frames: string;
}
