import sharp from 'sharp';
import { createWorker, OEM } from 'tesseract.js';
import { inProject } from '../rig/places.mjs';

const OFFLINE = { langPath: inProject('node_modules/@tesseract.js-data/eng/4.0.0_best_int'), cacheMethod: 'none' };
const ENLARGEMENT = 2;

/** Stands in for a model that reads a screenshot. Unlike the ocr operator, it keeps its doubtful words. */
export async function wordsIn(images) {
  if (images.length === 0) return '';
  const reader = await createWorker('eng', OEM.LSTM_ONLY, OFFLINE);
  try {
    await reader.setParameters({ debug_file: '/dev/null' });
    const pages = [];
    for (const image of images) pages.push((await reader.recognize(await enlarged(image))).data.text);
    return pages.join('\n');
  } finally {
    await reader.terminate();
  }
}

async function enlarged(image) {
  const { width } = await sharp(image).metadata();
  return sharp(image)
    .resize(width * ENLARGEMENT)
    .png()
    .toBuffer();
}
