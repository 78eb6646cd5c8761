import type { CallToolResult } from '@modelcontextprotocol/server';
import { bytesOf } from '../../imaging/bytes.js';
import type { Observation } from '../../model/observation.js';
import type { Screenshot } from '../screenshot/screenshot.js';
import { fitted, type Part } from './fit.js';

/** The failures of a target, which do not say what to do next because that depends on the way in. */
const TARGET_IS_GONE = /nothing visible matches|no longer on the page|there is no [et]\d/;

export function nextStepAfter(failure: string): string[] {
  return TARGET_IS_GONE.test(failure) ? ['call observe, with find or delta: false, for the current refs'] : [];
}

/** Each observation's text, and then its images in the order that the text numbers them. */
export async function observationResult(observations: Observation[]): Promise<CallToolResult> {
  const parts: Part[] = [];
  for (const { llm_observation, images } of observations) {
    parts.push(llm_observation);
    for (const sent of images) parts.push(await bytesOf(sent.image));
  }
  const last = observations.at(-1);
  if (!last) return { content: await fitted(['done']) };
  if (last.action_result === 'success') return { content: await fitted(parts) };
  const [failure = ''] = last.llm_observation.split('\n');
  return { content: await fitted([...parts, ...nextStepAfter(failure)]), isError: true };
}

export async function screenshotResult({ png, truncated }: Screenshot): Promise<CallToolResult> {
  const note = truncated ? ['this is only the top of the page: scroll, and take the viewport'] : [];
  return { content: await fitted([png, ...note]) };
}
