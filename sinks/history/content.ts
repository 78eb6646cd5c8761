import { readFileSync } from 'node:fs';
import type { ImageHandle } from '../../model/image.js';

type MediaType = 'image/png' | 'image/jpeg';

/** A piece of a message, in no vendor's format. */
export type Content = { text: string } | { mediaType: MediaType; base64: string };

/** A part of a user message for OpenAI's Responses API. */
export type OpenAiPart =
  { type: 'input_text'; text: string } | { type: 'input_image'; image_url: string; detail: 'high' };

/** A part of a user message for OpenAI's Chat Completions API, which many other servers also speak. */
export type OpenAiChatPart =
  { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string; detail: 'high' } };

/** A block of a user message for Anthropic's Messages API. */
export type AnthropicBlock =
  { type: 'text'; text: string } | { type: 'image'; source: { type: 'base64'; media_type: MediaType; data: string } };

/** How the first three bytes of every JPEG read in base64. */
const JPEG_START = '/9j/';

export function imageContent(image: ImageHandle): Content {
  const base64 = 'base64' in image ? image.base64 : readFileSync(image.path, 'base64');
  return { mediaType: base64.startsWith(JPEG_START) ? 'image/jpeg' : 'image/png', base64 };
}

function dataUrl({ mediaType, base64 }: Extract<Content, { base64: string }>): string {
  return `data:${mediaType};base64,${base64}`;
}

// Images are priced, and so routed, at high detail.
export function toOpenAi(content: Content): OpenAiPart {
  if ('text' in content) return { type: 'input_text', text: content.text };
  return { type: 'input_image', image_url: dataUrl(content), detail: 'high' };
}

export function toOpenAiChat(content: Content): OpenAiChatPart {
  if ('text' in content) return { type: 'text', text: content.text };
  return { type: 'image_url', image_url: { url: dataUrl(content), detail: 'high' } };
}

export function toAnthropic(content: Content): AnthropicBlock {
  if ('text' in content) return { type: 'text', text: content.text };
  return { type: 'image', source: { type: 'base64', media_type: content.mediaType, data: content.base64 } };
}
