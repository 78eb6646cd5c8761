import { Between } from '../../model/happening.js';
import { Settings } from '../../model/settings.js';
import { createRun } from '../../sinks/index.js';
import { scratch } from './scratch.js';

const VIEWPORT = { width: 400, height: 300 };

/** A page with a status line and a button. Nothing decodes its image, so any bytes will do. */
export function snapshotSaying(status: string, imageBytes: string | null = status): any {
  const children = [
    { ref: 't1', role: 'text', name: status },
    { ref: 'e2', role: 'form', children: [{ ref: 'e3', role: 'button', name: 'Save', control: true }] },
  ];
  const state = {
    url: 'http://shop.test/',
    title: 'Shop',
    tree: { ref: 'e1', role: 'page', children },
    layout: [{ id: '1', tag: 'button', ref: 'e3', box: { x: 8, y: 30, width: 50, height: 20 } }],
    viewport: VIEWPORT,
    scroll: { x: 0, y: 0, ...VIEWPORT },
  };
  return imageBytes === null ? { state } : { state, image: { base64: btoa(imageBytes) } };
}

export function stepBetween(step: number, before, after, others = {}): any {
  return {
    format_version: 1,
    step,
    action: { type: 'click', target: 'Save' },
    result: { ok: true, message: 'clicked' },
    before,
    after,
    between: Between.parse({}),
    settings: Settings.parse({}),
    ...others,
  };
}

/** Steps that count up, each starting where the last one ended. */
export function countingSteps(count: number, { images = true } = {}) {
  const pages = Array.from({ length: count + 1 }, (_, n) => snapshotSaying(`Saved ${n}`, images ? undefined : null));
  return pages.slice(1).map((after, index) => stepBetween(index + 1, pages[index], after));
}

export function observationSaying(step: number, text: string, cropBytes?: string): any {
  const path = `crops/step_00${step}/crop_01.png`;
  return {
    step,
    llm_observation: text,
    route: 'text_only',
    reduction_pct: 91.337,
    confidence: 0.95,
    images: cropBytes ? [{ path, image: { base64: btoa(cropBytes) }, tokens: 9 }] : [],
    crop_paths: cropBytes ? [path] : [],
  };
}

export async function savedRun(transitions, observations: any[] = [], options = {}) {
  const run = await createRun({ runsDir: scratch(), runId: 'saved', startUrl: 'http://shop.test/', ...options });
  for (const transition of transitions) await run.addTransition(transition);
  for (const observation of observations) await run.addObservation(observation);
  await run.close();
  return run.folder;
}
