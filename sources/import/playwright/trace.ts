import { InputError } from '../../../model/errors.js';
import { soundsSecret } from '../../../model/secrets/names.js';
import type { ForeignStep, Recording } from '../recording.js';
import { Archive } from './archive.js';
import { actionsOf, isAction } from './calls.js';
import { eventsBetween } from './happenings.js';
import { Pages, type Setting } from './pages.js';
import { HOW_TO_TRACE, type Shot, type TraceCall, TraceLog } from './trace-log.js';

/** An action's call, and the first that was recorded of the page during it. */
interface Turn {
  call: TraceCall;
  shot: Shot;
}

/** A Playwright trace.zip. */
export async function readTrace(file: string, warn: (message: string) => void): Promise<Recording> {
  const archive = await Archive.open(file);
  try {
    const log = await TraceLog.read(archive, warn);
    const { shots } = log;
    if (shots.length === 0) throw new InputError(`${file}: the trace has no aria snapshots: ${HOW_TO_TRACE}`);
    if (!shots.some(({ screenshot }) => screenshot)) warn(`${file}: no screen snapshots, so pixels are not checked`);
    if (!shots.some(({ main }) => main))
      warn(`${file}: no DOM snapshots, so addresses come from goto alone, and secret fields are known only by name`);
    const turns = turnsIn(log, (call) => warn(`${file}: a ${call.method} has no snapshot, and joins the step before`));
    return {
      metadata: { source: 'playwright', ...(log.title && { goal: log.title }) },
      steps: () => stepsOf(turns, log, new Pages(archive, log)),
      close: () => archive.close(),
    };
  } catch (error) {
    archive.close();
    throw error;
  }
}

function turnsIn(log: TraceLog, onUnseen: (call: TraceCall) => void): Turn[] {
  const calls = [...log.calls.values()].filter(isAction).sort((a, b) => a.startTime - b.startTime);
  return calls.flatMap((call) => {
    const shot = log.shotOf(call, 'before') ?? log.shotOf(call, 'action');
    if (!shot) onUnseen(call);
    return shot ? { call, shot } : [];
  });
}

/** A call returns before the page has settled, so a step ends with the page as the next action finds it. */
async function* stepsOf(turns: readonly Turn[], log: TraceLog, pages: Pages): AsyncGenerator<ForeignStep> {
  const { shots } = log;
  const tabs = [...new Set(shots.map(({ pageId }) => pageId))];
  let ahead: Setting | undefined;
  for (const [index, { call, shot }] of turns.entries()) {
    const setting = ahead ?? (await pages.settingOf(call, shot));
    const next = turns[index + 1];
    const end = next?.call.startTime ?? Number.POSITIVE_INFINITY;
    ahead = next && (await pages.settingOf(next.call, next.shot));
    const stays = next?.shot.pageId === shot.pageId;
    const last = shots.findLast(({ pageId, time }) => pageId === shot.pageId && time < end) ?? shot;
    const after = ahead && stays ? ahead.page : await pages.at(last);
    const secret = wentToSecretField(call, log);
    yield {
      moves: actionsOf(call).map((action) => ({ action, target: setting.target, secret })),
      label: call.method,
      error: call.error,
      events: eventsBetween(log.events, call.startTime, end),
      before: setting.page,
      after,
    };
    if (!next || !ahead || stays) continue;
    const action = { type: 'switch_tab' as const, tab: tabs.indexOf(next.shot.pageId) + 1 };
    yield { moves: [{ action }], label: action.type, events: [], before: after, after: ahead.page };
  }
}

function wentToSecretField(call: TraceCall, log: TraceLog): boolean | undefined {
  if (soundsSecret(String(call.params.selector ?? ''))) return true;
  const marks = log.shotOf(call, 'action')?.frames.flatMap(({ isTargetSecret }) => isTargetSecret ?? []) ?? [];
  return marks.length > 0 ? marks.includes(true) : undefined;
}
