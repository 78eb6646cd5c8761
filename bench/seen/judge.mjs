// The one lenient rule for whether a step's change was visible. What a step expects has these keys:
//   says     patterns that must each be found, anywhere and in any form; with `gone`, things that went away
//   picture  'needed' if only an image can show the change, 'suffices' if an image will do instead of `says`
//   noticed  any sign of a change will do
import { wordsIn } from './read-images.mjs';

/** `output` has the step's `text` and `images`; a peer's also has its `reply` to the action and its whole `view`. */
export async function isVisible(output, { says = [], gone, picture, noticed }) {
  const hasImage = output.images.length > 0;
  if (noticed) return output.changed || hasImage;
  if (picture === 'needed' && !hasImage) return false;
  if (hasImage && (picture === 'suffices' || gone)) return true;
  const untold = says.filter((fact) => !(gone ? toldGone(output, fact) : told(output, fact)));
  if (untold.length === 0) return true;
  const words = await wordsIn(output.images);
  return untold.every((fact) => fact.test(words));
}

function told({ text, reply = '', view = '' }, fact) {
  const all = [text, reply, view].join('\n');
  return fact.test(all) || fact.test(runningText(all));
}

/** A snapshot may spread one sentence over several nodes. */
function runningText(snapshot) {
  const bare = snapshot.replaceAll(/\[[^\]\n]*\]|uid=\w+|^\s*- \w+:?(?=\s|$)/gm, '');
  return bare.replaceAll(/\bStaticText\b|[":]/g, ' ').replaceAll(/\s+/g, ' ');
}

/** A whole view tells of a removal by leaving the thing out, and a list of changes by naming it. */
function toldGone({ text, view, lastView }, fact) {
  return view === undefined ? fact.test(text) : fact.test(lastView) && !fact.test(view);
}
