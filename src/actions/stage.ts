import type { BrowserContext, Page } from 'playwright';
import type { ActionResult } from '../../model/action.js';
import { BrowserDeltaError } from '../../model/errors.js';
import { quoted } from '../../model/text.js';
import type { TreeNode } from '../../model/tree.js';
import type { PlaywrightTab } from '../../sources/cdp/playwright-port.js';
import type { FrameProbe } from '../../sources/live/frame-probe.js';
import type { LiveSource } from '../../sources/live/live-source.js';
import type { TabWatch } from '../../sources/live/tab-watch.js';

/** An action that could not be done. The message is for the agent: it says why, and what to do instead. */
export class ActionFailure extends BrowserDeltaError {}

/** An element that a target names. */
export interface Found {
  probe: FrameProbe;
  /** The probe's id for it. */
  id: string;
  /** The node that it is, or is part of. */
  node: TreeNode;
  /** The words that it was asked for by, when they may be only part of its name. */
  words?: string;
}

/** What an action works on, and what it has learnt on the way. */
export class Stage {
  target: ActionResult['target'];
  scope: string[] | undefined;
  /** Whether the action's text or key may be a secret. Until its field has been found, it may. */
  secret: 'yes' | 'no' | 'unknown' = 'unknown';

  /** The action has been reported as failed, and must not go on if the page wakes up. */
  abandoned = false;

  constructor(
    readonly source: LiveSource,
    readonly context: BrowserContext,
    /** Aborts when the session closes. */
    readonly signal: AbortSignal,
    /** What the browser must open in order to show a URL of ours. */
    readonly reach: (url: string) => Promise<string> = async (url) => url,
  ) {}

  get tab(): TabWatch {
    if (this.abandoned) throw new ActionFailure('the action was given up');
    const { active } = this.source;
    if (!active) throw new ActionFailure('no tab is open: use new_tab');
    return active;
  }

  get page(): Page {
    return pageOf(this.tab);
  }

  aimAt({ node: { ref, role, name = '' } }: Found): void {
    this.target = { ref, role, name };
    this.source.checkpoints.ledger.actedOn = ref;
  }
}

export function pageOf(tab: TabWatch): Page {
  return (tab.cdp as PlaywrightTab).page;
}

export function describe({ ref, role, name }: Pick<TreeNode, 'ref' | 'role' | 'name'>): string {
  return name ? `${ref} ${role} ${quoted(name, 60)}` : `${ref} ${role}`;
}
