import { decodeText } from '../../../model/input/decode.js';
import { parseJson } from '../../../model/input/json.js';
import { checkedImageSize } from '../checked.js';
import { type ForeignNode, type ForeignPage, nodesIn } from '../recording.js';
import { nodeAt } from '../shape.js';
import type { Archive } from './archive.js';
import { nodesOf } from './aria-tree.js';
import type { Shot, TraceCall, TraceLog } from './trace-log.js';

const USUAL_VIEWPORT = { width: 1280, height: 720 };

/** The page on which a call was made, and its target there. */
export interface Setting {
  page: ForeignPage;
  target?: ForeignNode;
}

/** Reads a trace's pages from its archive. */
export class Pages {
  constructor(
    private readonly archive: Archive,
    private readonly log: TraceLog,
  ) {}

  /**
   * The page as the call found it. The target's box is from a later phase, when Playwright had waited for it and
   * scrolled to it, and only if the target was not there earlier does that phase stand in.
   */
  async settingOf(call: TraceCall, first: Shot): Promise<Setting> {
    const page = await this.at(first);
    if (!call.box) return { page };
    const later = this.log.shotOf(call, 'action') ?? first;
    const nodes = later === first ? page.nodes : await this.#nodes(later);
    const target = nodeAt(nodes, call.box);
    if (!target) return { page };
    const [then, now] = [namesakes(page.nodes, target), namesakes(nodes, target)];
    if (then.length === now.length) return { page, target: then[now.indexOf(target)] };
    return { page: { ...(await this.at(later)), nodes }, target };
  }

  async at(shot: Shot): Promise<ForeignPage> {
    const { pageId, main, frames, screenshot } = shot;
    const nodes = await this.#nodes(shot);
    const image = screenshot ? { base64: (await this.archive.read(screenshot)).toString('base64') } : undefined;
    const size = image && (await checkedImageSize(image, () => this.archive.placeOf(screenshot as string)));
    const { width, height } = main?.viewport ?? size ?? this.log.viewport ?? USUAL_VIEWPORT;
    const url = main?.url ?? this.#lastAddress(shot);
    const { x, y } = main?.scroll ?? { x: 0, y: 0 };
    const bottom = [...nodesIn(nodes)].reduce((most, { box }) => Math.max(most, box ? box.y + box.height : 0), height);
    return {
      url,
      title: main?.title ?? '',
      document: `${pageId} ${url.split('#')[0]}`,
      nodes,
      viewport: { width, height },
      scroll: { x, y, width: x + width, height: y + bottom },
      secrets: frames.flatMap(({ secrets }) => secrets ?? []),
      image,
    };
  }

  async #nodes({ aria = '', main }: Shot): Promise<ForeignNode[]> {
    const place = this.archive.placeOf(aria);
    const nodes = nodesOf(parseJson(decodeText(await this.archive.read(aria), place), place));
    // A canvas has no role, so its pixels would have nothing to belong to.
    const canvases = (main?.canvases ?? []).filter((box) => nodeAt(nodes, box)?.fields.role !== 'img');
    return [...nodes, ...canvases.map((box) => ({ fields: { role: 'canvas' }, children: [], box }))];
  }

  /** With no DOM snapshot, the only address in a trace is the one that was asked for. */
  #lastAddress({ pageId, time }: Shot): string {
    const visit = [...this.log.calls.values()].findLast((call) => {
      const left = call.method === 'goto' ? this.log.shotOf(call, 'before') : undefined;
      return left?.pageId === pageId && left.time < time;
    });
    return String(visit?.params.url ?? 'about:blank');
  }
}

function namesakes(nodes: readonly ForeignNode[], { fields: { role, name } }: ForeignNode): ForeignNode[] {
  return [...nodesIn(nodes)].filter(({ fields }) => fields.role === role && fields.name === name);
}
