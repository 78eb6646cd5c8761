import { concatMap, defer, type MonoTypeOperatorFunction, map, type Observable, of } from 'rxjs';
import type { PixelDiff } from '../../model/pixels.js';
import { stageOf, type Transition } from '../../model/transition.js';

export type Refinement = (transition: Transition, pixels: PixelDiff) => Observable<PixelDiff>;

/**
 * An operator that improves on the pixel diff, a step at a time, and passes over a step that it has already seen.
 * `start` runs for each subscription.
 */
export function refinePixels(name: string, start: () => Refinement): MonoTypeOperatorFunction<Transition> {
  return (transitions) =>
    defer(() => {
      const refine = start();
      return transitions.pipe(
        concatMap((transition) => {
          const pixels = stageOf(transition, 'pixels', name);
          const done = pixels.refined_by ?? [];
          if (done.includes(name)) return of(transition);
          return refine(transition, pixels).pipe(
            map((refined) => ({ ...transition, pixels: { ...refined, refined_by: [...done, name] } })),
          );
        }),
      );
    });
}
