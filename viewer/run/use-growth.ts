import { useEffect, useRef, useState } from 'react';
import type { StepBrief } from '../../model/view.js';
import { currentPlace, replaceWith } from '../data/place.js';

/** Nothing in a run says that its recorder has ended, so it counts as live for this long after a new step. */
const LIVE_FOR_MS = 10_000;

/** Whether the run is growing. Someone who is on its last step is taken along to each new one. */
export function useGrowth(run: string, steps: StepBrief[] | undefined): boolean {
  const [isLive, setLive] = useState(false);
  const first = steps?.[0]?.step;
  const last = steps && (steps.at(-1)?.step ?? 0);
  const known = useRef(last);
  useEffect(() => {
    const previous = known.current;
    known.current = last;
    const hasGrown = previous !== undefined && last !== undefined && last > previous;
    setLive(hasGrown);
    if (!hasGrown) return;
    if (previous === 0 || (currentPlace().step ?? first) === previous) replaceWith({ run, step: last });
    const timer = setTimeout(() => setLive(false), LIVE_FOR_MS);
    return () => clearTimeout(timer);
  }, [run, first, last]);
  return isLive;
}
