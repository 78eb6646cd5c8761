import type { CallToolResult } from '@modelcontextprotocol/server';
import { bytesOf } from '../../imaging/bytes.js';
import type { Observation } from '../../model/observation.js';
import type { FailureCode } from '../actions/context.js';
import { markLines } from '../screenshot/marks.js';
import type { Screenshot } from '../screenshot/screenshot.js';
import { fitted, type Part } from './fit.js';

const NEXT_STEPS = new Map<string | undefined, string[]>([
  ['no_target', ['call observe, with find or delta: false, for the current refs']],
  ['cannot_open', ['check the URL, and call open again']],
] satisfies [FailureCode, string[]][]);

/** What to do about a failure with this code, in the words of these tools. */
export function nextStepAfter(code: string | undefined): string[] {
  return NEXT_STEPS.get(code) ?? [];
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
  if (last.action_result === 'success' && last.batch?.stopped === undefined) return { content: await fitted(parts) };
  return { content: await fitted([...parts, ...nextStepAfter(last.error_code)]), isError: true };
}

export async function screenshotResult({ png, truncated, marks, origin }: Screenshot): Promise<CallToolResult> {
  const note = truncated ? ['this is only the top of the page: scroll, and take the viewport'] : [];
  const legend = marks ? [markLines({ marks, origin }).join('\n')] : [];
  return { content: await fitted([png, ...note, ...legend]) };
}
