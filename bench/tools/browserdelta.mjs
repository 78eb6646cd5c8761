import { openSession } from '../../dist/src/index.js';
import { refIn } from './refs.mjs';

export const RUN_ID = 'bench';

/** With default settings; `recording` also writes a run folder. */
export async function browserDelta({ port, folder }, { recording = false } = {}) {
  const session = await openSession({ cdp: port, ...(recording && { runId: RUN_ID, runsDir: folder }) });
  const step = async (action) => outputOf(await session.act(action));
  return {
    open: (url) => step({ type: 'goto', url }),
    forget: () => session.observe({ delta: false }),
    refOf: (view, name) => refIn(view, name, /\b(e\d+)\b/),
    clickAndLook: (ref) => step({ type: 'click', target: ref }),
    step,
    close: () => session.close(),
  };
}

function outputOf({ llm_observation, images, changed }) {
  return {
    text: llm_observation,
    images: images.map(({ image }) => Buffer.from(image.base64, 'base64')),
    changed: changed.some(({ type }) => type !== 'focus_changed'),
  };
}
