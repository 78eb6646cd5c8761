import { type Observable, Subject } from 'rxjs';
import type { Observation } from '../../model/observation.js';
import {
  type AnthropicBlock,
  type Content,
  imageContent,
  type OpenAiChatPart,
  type OpenAiPart,
  toAnthropic,
  toOpenAi,
  toOpenAiChat,
} from './content.js';
import { stepWords } from './step-words.js';

export type { AnthropicBlock, OpenAiChatPart, OpenAiPart };

export interface HistoryOptions {
  /** The deltas may always cost this many tokens, so that a small page does not break the cache at every step. Default 500. */
  minDeltaTokens?: number;
  /** How many folded steps keep their line. Older ones are counted. Default 50. */
  maxFoldedSteps?: number;
}

/** `route` refers to the images of no more than this many earlier steps. */
const IMAGE_MEMORY = 8;

/**
 * What a model needs to know of a session, as the content of one user message: a line for each older step, then the
 * last keyframe and all since. Between keyframes the content only grows at its end, so prompt caches hold.
 *
 * It is an observer: `session.observations$.subscribe(history)`. What it holds stays readable after the stream ends.
 */
export class ChatHistory {
  readonly #minDeltaTokens: number;
  readonly #maxFoldedSteps: number;
  readonly #requests = new Subject<void>();
  #folded: string[] = [];
  #forgotten = 0;
  #current: { step: number; line: string; content: Content[] }[] = [];
  #recentImages: { step: number; images: Content[] }[] = [];
  #keyframeTokens: number | undefined;
  #deltaTokens = 0;

  /** Emits when `needsKeyframe` turns true, and completes when the observations end. */
  readonly keyframeRequests$: Observable<void> = this.#requests.asObservable();

  constructor({ minDeltaTokens = 500, maxFoldedSteps = 50 }: HistoryOptions = {}) {
    this.#minDeltaTokens = minDeltaTokens;
    this.#maxFoldedSteps = maxFoldedSteps;
  }

  /** The deltas have outgrown their keyframe, or have none. Answer with `session.observe({ delta: false })`. */
  get needsKeyframe(): boolean {
    if (this.#keyframeTokens === undefined) return this.#current.length > 0;
    return this.#deltaTokens > Math.max(this.#keyframeTokens, this.#minDeltaTokens);
  }

  next(observation: Observation): void {
    const { step, kind, summary, tokens_estimate, llm_observation, standalone_observation } = observation;
    const wasNeeded = this.needsKeyframe;
    if (kind === 'keyframe') this.#fold(tokens_estimate);
    else this.#deltaTokens += tokens_estimate;

    const heading = stepWords(observation);
    const images = observation.images.map(({ image }) => imageContent(image));
    const text = `${heading}:\n${standalone_observation ?? llm_observation}\n`;
    const content = [{ text }, ...images, ...this.#foldedImages(observation)];
    this.#current.push({ step, line: `${heading}: ${summary}`, content });
    if (images.length > 0) this.#recentImages = [...this.#recentImages, { step, images }].slice(-IMAGE_MEMORY);
    if (this.needsKeyframe && !wasNeeded) this.#requests.next();
  }

  /** The error is for whoever drives the session to handle. */
  error(): void {
    this.complete();
  }

  complete(): void {
    this.#requests.complete();
  }

  /** Content for OpenAI's Responses API. */
  toOpenAi(): OpenAiPart[] {
    return this.#content().map(toOpenAi);
  }

  /** Content for OpenAI's Chat Completions API. */
  toOpenAiChat(): OpenAiChatPart[] {
    return this.#content().map(toOpenAiChat);
  }

  /** Content for Anthropic's Messages API. */
  toAnthropic(): AnthropicBlock[] {
    return this.#content().map(toAnthropic);
  }

  #fold(keyframeTokens: number): void {
    const lines = [...this.#folded, ...this.#current.map(({ line }) => line)];
    const excess = Math.max(0, lines.length - this.#maxFoldedSteps);
    this.#folded = lines.slice(excess);
    this.#forgotten += excess;
    this.#current = [];
    this.#keyframeTokens = keyframeTokens;
    this.#deltaTokens = 0;
  }

  /** A delta may say that something looks as it did in an earlier image. If that step is folded, the image comes again. */
  #foldedImages({ visual_regions }: Observation): Content[] {
    const isWanted = (step: number): boolean =>
      visual_regions.some(({ same_as_step }) => same_as_step === step) &&
      !this.#current.some((kept) => kept.step === step);
    return this.#recentImages
      .filter(({ step }) => isWanted(step))
      .flatMap(({ step, images }) => [{ text: `the image of step ${step}:\n` }, ...images]);
  }

  #content(): Content[] {
    const earlier = [
      ...(this.#forgotten > 0 ? [`… ${this.#forgotten} earlier step${this.#forgotten > 1 ? 's' : ''}`] : []),
      ...this.#folded,
    ];
    const opening = earlier.length > 0 ? [{ text: `${earlier.join('\n')}\n` }] : [];
    return [...opening, ...this.#current.flatMap(({ content }) => content)];
  }
}
