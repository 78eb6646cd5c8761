import { isScopedLook, type ObserveOptions } from '../../model/action.js';
import { Settings } from '../../model/settings.js';
import type { PageElement, PageState } from '../../model/state.js';
import { countTokens } from '../../model/tokens.js';
import { keyframe } from './keyframe.js';
import { scopedLook } from './look/index.js';
import { controlsIn } from './observation.js';
import { budgetOf } from './passage.js';
import { sceneOf } from './scene.js';

export interface RenderedPage {
  text: string;
  tokens: number;
  /** The controls that the text names. */
  interactive: PageElement[];
}

/**
 * The text that a first look at `state` with these options gets. `{ maxTokens: 0 }` gives the whole page. There is no
 * browser to ask, so a `selector` must be a ref.
 */
export function renderPage(state: PageState, options: ObserveOptions = {}): RenderedPage {
  const scene = sceneOf(state);
  const budget = budgetOf(options.maxTokens ?? Settings.parse({}).max_tokens);
  const printed = isScopedLook({ type: 'observe', options })
    ? scopedLook(scene, options, budget)
    : keyframe(scene, budget, options.detail);
  const text = printed.lines.join('\n');
  return { text, tokens: countTokens(text), interactive: controlsIn(printed, state) };
}
