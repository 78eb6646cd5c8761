import type { Transient } from '../../../model/happening.js';
import type { NodeFields } from '../../../model/tree.js';
import type { RawChange, RawNode } from '../raw-tree.js';

const MAX_TOGGLES = 20;

type State = NonNullable<Transient['state']>;

interface Toggle {
  /** Its state at the last look, and the one that it took since. */
  was: State;
  became: State;
  since: number;
  until?: number;
}

/** Remembers the switches that were thrown after the last look and went back, as when a save is refused. */
export class RevertLog {
  #toggles = new Map<RawNode, Toggle>();

  note(changes: readonly RawChange[], time: number): void {
    for (const change of changes) {
      if (change.kind !== 'fields' || change.cause === 'self') continue;
      const [was, became] = [stateOf(change.old), stateOf(change.node.fields)];
      if (!was || !became || was === became) continue;
      const toggle = this.#toggles.get(change.node);
      if (toggle) toggle.until = became === toggle.was ? time : undefined;
      else if (this.#toggles.size < MAX_TOGGLES) this.#toggles.set(change.node, { was, became, since: time });
    }
  }

  /** `commit` says that the agent will be told. */
  reverted(commit: boolean): Transient[] {
    const reverted = [...this.#toggles].flatMap(([{ fields, removed }, { became, since, until }]) =>
      until === undefined || removed
        ? []
        : { text: fields.name ?? fields.role, state: became, shown_ms: until - since },
    );
    if (commit) this.#toggles = new Map();
    return reverted;
  }
}

function stateOf({ checked, pressed }: NodeFields): State | undefined {
  if (checked !== undefined) return checked ? 'checked' : 'unchecked';
  return pressed === undefined ? undefined : pressed ? 'pressed' : 'not pressed';
}
