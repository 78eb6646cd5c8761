import type { Size } from './geometry.js';

type Price = (image: Size) => number;

function scaledDown({ width, height }: Size, scale: number): Size {
  // A side often lands exactly on a whole number, which floating point may miss from below.
  const side = (length: number) => Math.max(1, Math.floor(length * Math.min(1, scale) + 1e-9));
  return { width: side(width), height: side(height) };
}

function withinSide(image: Size, longestSide: number): Size {
  return scaledDown(image, longestSide / Math.max(image.width, image.height));
}

function squares({ width, height }: Size, side: number): number {
  return Math.ceil(width / side) * Math.ceil(height / side);
}

function withinPatches(image: Size, budget: number): Size {
  if (squares(image, 32) <= budget) return image;
  const scale = Math.sqrt((32 * 32 * budget) / (image.width * image.height));
  const toWholePatches = (side: number) => Math.floor((side * scale) / 32) / ((side * scale) / 32);
  return scaledDown(image, scale * Math.min(toWholePatches(image.width), toWholePatches(image.height)));
}

function openAiPatches(multiplier: number, longestSide: number, budget: number): Price {
  return (image) => Math.ceil(squares(withinPatches(withinSide(image, longestSide), budget), 32) * multiplier - 1e-9);
}

function openAiTiles(base: number, perTile: number): Price {
  return (image) => {
    const fitted = withinSide(image, 2048);
    return base + perTile * squares(scaledDown(fitted, 768 / Math.min(fitted.width, fitted.height)), 512);
  };
}

function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

function anthropicPatches(longestSide: number, budget: number): Price {
  return ({ width, height }) => {
    const long = Math.max(width, height);
    const ratio = Math.min(width, height) / long;
    for (let side = Math.min(long, Math.floor(longestSide / 28) * 28); ; side--) {
      const tokens = squares({ width: side, height: Math.max(1, roundHalfToEven(side * ratio)) }, 28);
      if (tokens <= budget) return tokens;
    }
  };
}

const geminiTiles: Price = (image) => {
  if (Math.max(image.width, image.height) <= 384) return 258;
  // Google gives only a rough rule: a tile is two thirds of the shorter side, but from 256 to 768 pixels.
  const side = Math.floor(Math.min(image.width, image.height) / 1.5);
  return 258 * squares(image, Math.min(768, Math.max(256, side)));
};

const DEFAULT_PRICE = openAiPatches(1.62, 2048, 6144);

/** The vendors' published rules as of 2026-12-25, at `high` detail. The first match counts. */
const PRICES: [model: RegExp, price: Price][] = [
  [/gpt-4\.1-mini/, DEFAULT_PRICE],
  [/gpt-4\.1-nano/, openAiPatches(2.46, 2048, 6144)],
  [/gpt-4o-mini/, openAiTiles(2833, 5667)],
  [/gpt-4(o|\.1)/, openAiTiles(85, 170)],
  [/gpt-5-mini|gpt-5\.2/, openAiPatches(1.2, 2048, 6144)],
  [/gpt-5-nano/, openAiPatches(1.5, 2048, 6144)],
  [/gpt-5\.[3-9]/, openAiPatches(1.2, 2048, 2500)],
  [/gpt-5/, openAiTiles(70, 140)],
  [/gpt-6/, openAiPatches(1.2, 65_535, 2500)],
  [/\bo4-mini/, openAiPatches(1.72, 2048, 6144)],
  [/\bo[13]\b/, openAiTiles(75, 150)],
  [/claude-([a-z]+-)?(4[-.][7-9]|[5-9])\b/, anthropicPatches(2576, 4784)],
  [/claude/, anthropicPatches(1568, 1568)],
  [/gemini-[12]/, geminiTiles],
  [/gemini/, () => 1120],
];

/** What a model charges for an image, in tokens. A model that is not listed is priced as gpt-4.1-mini. */
export function imageTokens(image: Size, model: string): number {
  const price = PRICES.find(([pattern]) => pattern.test(model.toLowerCase()))?.[1] ?? DEFAULT_PRICE;
  return price(image);
}
