import type { Action } from '../../../model/action.js';
import { InputError } from '../../../model/errors.js';
import type { Point } from '../../../model/geometry.js';
import { type JsonDocument, jsonLinesOf } from '../../../model/input/json.js';
import { refuseNewerFormat } from '../../../model/input/validate.js';
import { chunksOf } from '../../files.js';
import { checked, checkedImageSize } from '../checked.js';
import type { ForeignNode, ForeignPage, ForeignStep, Move, Recording } from '../recording.js';
import { nodeAt } from '../shape.js';
import { actionsOf, isGymFunction } from './actions.js';
import { type GymTree, treeOf } from './ax-tree.js';
import { GymState, Header } from './format.js';
import { type Call, findCalls } from './python-calls.js';

interface Moment {
  state: GymState;
  tree: GymTree;
  page: ForeignPage;
  /** BrowserGym's points are in the screenshot's pixels, of which this many make a CSS pixel. */
  scale: number;
}

/** An episode as the exporter wrote it. */
export async function readEpisode(file: string, warn: (message: string) => void): Promise<Recording> {
  const lines = (): AsyncGenerator<JsonDocument> => jsonLinesOf(chunksOf(file), file, warn);
  for await (const line of lines()) {
    refuseNewerFormat(line);
    return { metadata: { ...checked(Header, line).metadata, source: 'browsergym' }, steps: () => stepsIn(lines()) };
  }
  throw new InputError(`${file}: the export is cut short`);
}

async function* stepsIn(lines: AsyncGenerator<JsonDocument>): AsyncGenerator<ForeignStep> {
  await lines.next();
  let before: Moment | undefined;
  for await (const line of lines) {
    const after = await momentOf(line);
    if (before) yield stepBetween(before, after);
    before = after;
  }
}

async function momentOf(line: JsonDocument): Promise<Moment> {
  const place = (): string => line.placeOf([]);
  const state = checked(GymState, line);
  const { url, title, viewport, scroll, tabs, screenshot } = state;
  const tree = treeOf(state, place);
  const image = screenshot ? { base64: screenshot } : undefined;
  const scale = image ? (await checkedImageSize(image, place)).width / viewport.width : 1;
  // Node ids start again in another renderer process, which another origin may get.
  const document = `${URL.canParse(url) && new URL(url).origin} ${state.nodes[0]?.id}`;
  const page = { url, title, document, nodes: tree.nodes, viewport, scroll, secrets: [], image };
  return { state, tree, scale, page: tabs.length > 1 ? { ...page, tabs } : page };
}

function stepBetween(before: Moment, after: Moment): ForeignStep {
  const calls = findCalls(before.state.action ?? '', isGymFunction);
  return {
    moves: calls.flatMap(actionsIfValid).map((action) => moveOf(action, before)),
    label: calls.map(({ name }) => name).join(', ') || 'no action',
    error: after.state.last_action_error || undefined,
    events: [],
    before: before.page,
    after: after.page,
  };
}

/** An agent's faulty call is part of its episode, whose next state has BrowserGym's own complaint. */
function actionsIfValid(call: Call): Action[] {
  try {
    return actionsOf(call);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function moveOf(action: Action, { state, tree, scale }: Moment): Move {
  const nodeOf = (bid: unknown): ForeignNode | undefined => {
    if (typeof bid !== 'string') return undefined;
    const box = Object.hasOwn(state.boxes, bid) ? state.boxes[bid] : state.nodes.find((it) => it.bid === bid)?.box;
    return tree.byBid.get(bid) ?? (box && nodeAt(tree.nodes, box));
  };
  const inCssPixels = ({ x, y }: Point): Point => ({ x: x / scale, y: y / scale });
  const { target, point, to, metadata, ...rest } = action;
  const { text, key } = metadata ?? {};
  const field = state.nodes.find(({ bid }) => bid !== undefined && bid === (target ?? state.focused_bid));
  return {
    action: {
      ...rest,
      ...(target != null && { target: `css=[bid=${JSON.stringify(target)}]` }),
      ...(point && { point: inCssPixels(point) }),
      ...(to != null && { to: typeof to === 'string' ? `css=[bid=${JSON.stringify(to)}]` : inCssPixels(to) }),
      // What a `custom` action typed goes where masking looks for it.
      ...(typeof text === 'string' && { text }),
      ...(typeof key === 'string' && { key }),
    },
    target: nodeOf(target),
    to: nodeOf(to),
    secret: field && field.secret === true && action.label !== 'send_msg_to_user',
  };
}
