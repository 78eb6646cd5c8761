import type { CallToolResult } from '@modelcontextprotocol/server';
import { fromBytes, resized, toPng } from '../../imaging/codec.js';
import type { Observation } from '../../model/observation.js';
import { bytesOf } from '../../sinks/run-folder/files.js';
import type { Screenshot } from '../screenshot/screenshot.js';

type Content = CallToolResult['content'][number];

/** Anthropic's API refuses an image with a side over 8,000 pixels, and with it the rest of the conversation. */
const LONGEST_SIDE = 7680;
/** The failures of a target, which do not say what to do next because that depends on the way in. */
const TARGET_IS_GONE = /nothing visible matches|no longer on the page|there is no [et]\d/;

export const text = (words: string): Content => ({ type: 'text', text: words });
const image = (png: Buffer): Content => ({ type: 'image', data: png.toString('base64'), mimeType: 'image/png' });

export function nextStepAfter(failure: string): Content[] {
  return TARGET_IS_GONE.test(failure) ? [text('call observe, with find or delta: false, for the current refs')] : [];
}

/** Each observation's text, and then its images in the order that the text numbers them. */
export async function observationResult(observations: Observation[]): Promise<CallToolResult> {
  const content: Content[] = [];
  for (const { llm_observation, images } of observations) {
    content.push(text(llm_observation));
    for (const sent of images) content.push(image(await bytesOf(sent.image)));
  }
  const last = observations.at(-1);
  if (!last) return { content: [text('done')] };
  if (last.action_result === 'success') return { content };
  const [failure = ''] = last.llm_observation.split('\n');
  return { content: [...content, ...nextStepAfter(failure)], isError: true };
}

export async function screenshotResult({ png, width, height, truncated }: Screenshot): Promise<CallToolResult> {
  const note = truncated ? [text('this is only the top of the page: scroll, and take the viewport')] : [];
  const scale = LONGEST_SIDE / Math.max(width, height);
  if (scale >= 1) return { content: [image(png), ...note] };
  const size = { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
  return { content: [image(await toPng(await resized(await fromBytes(png), size))), ...note] };
}
