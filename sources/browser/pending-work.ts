import { defer, filter, map, mergeMap, type OperatorFunction, of, type SchedulerLike, startWith, timer } from 'rxjs';
import type { Work } from '../../model/happening.js';

const MAX_POLLED_PATHS = 200;

interface Start {
  type: 'start';
  key: string;
  kind: Work['kind'];
  /** By default, what the work with this key had. */
  detail?: string;
  /** For what was announced and may never come: how long it is waited for. */
  patienceMs?: number;
  /** A request for a path that was also requested between steps is the page's polling, and no action's doing. */
  path?: string;
}

export type WorkChange =
  | Start
  /** Only what starts while a step is open is its work. */
  | { type: 'step'; isOpen: boolean }
  | { type: 'end'; key: string; onlyIf?: (start: Start) => boolean }
  | { type: 'clear'; except?: string[] };

/** All the work that is open, each time that it changes. A step is open at first. Ends when its input and waits have. */
export function pendingWork(scheduler?: SchedulerLike): OperatorFunction<WorkChange, Work[]> {
  const withExpiry = (change: WorkChange) => {
    if (change.type !== 'start' || change.patienceMs === undefined) return of(change);
    const expiry: WorkChange = { type: 'end', key: change.key, onlyIf: (start) => start === change };
    return timer(change.patienceMs, scheduler).pipe(
      map(() => expiry),
      startWith(change),
    );
  };
  return (changes$) =>
    defer(() => {
      const open = new Map<string, { start: Start; work: Work }>();
      const polled = new Set<string | undefined>();
      let isInStep = true;
      const apply = (change: WorkChange): boolean => {
        const { size } = open;
        if (change.type === 'step') isInStep = change.isOpen;
        else if (change.type === 'clear') {
          for (const key of open.keys()) if (!change.except?.includes(key)) open.delete(key);
        } else if (change.type === 'end') {
          const start = open.get(change.key)?.start;
          if (start && (change.onlyIf?.(start) ?? true)) open.delete(change.key);
        } else if (isInStep && !polled.has(change.path)) {
          const { key, kind, detail = open.get(key)?.work.detail ?? 'a page' } = change;
          open.set(key, { start: change, work: { kind, detail } });
          return true;
        } else if (change.path !== undefined) {
          if (polled.size > MAX_POLLED_PATHS) polled.clear();
          polled.add(change.path);
        }
        return open.size !== size;
      };
      return changes$.pipe(
        mergeMap(withExpiry),
        filter(apply),
        map(() => Array.from(open.values(), ({ work }) => work)),
      );
    });
}
