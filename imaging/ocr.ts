import { createRequire } from 'node:module';
import path from 'node:path';
import type { Worker as Thread } from 'node:worker_threads';
import type { Line, Worker } from 'tesseract.js';
import { resized, toPng } from './codec.js';
import type { Pixels } from './pixels.js';

/** Out of 100. One doubtful word drops its whole line, since the rest could mislead without it. */
const MIN_CONFIDENCE = 80;

type Engine = Worker & { worker: Thread };

let engine: Promise<Engine> | undefined;
let jobs = 0;

async function startEngine(): Promise<Engine> {
  const { createWorker, OEM } = await import('tesseract.js');
  const data = path.dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  const langPath = path.join(data, '4.0.0_best_int');
  const started = await new Promise<Worker>((resolve, reject) => {
    // A failed start is told only to `errorHandler`. Without one, a failed job would also throw outside its promise.
    createWorker('eng', OEM.LSTM_ONLY, { langPath, cacheMethod: 'none', errorHandler: reject }).then(resolve, reject);
  });
  // Its remarks would land on our stderr. The file is in the engine's own, virtual file system.
  await started.setParameters({ debug_file: '/dev/null', user_defined_dpi: '192' });
  return started as Engine;
}

async function recognise(png: Buffer): Promise<Line[]> {
  engine ??= startEngine();
  const tesseract = await engine;
  // The thread holds the process open only while it has work.
  if (jobs++ === 0) tesseract.worker.ref();
  try {
    const { data } = await tesseract.recognize(png, {}, { blocks: true, text: false });
    return (data.blocks ?? []).flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
  } finally {
    if (--jobs === 0) tesseract.worker.unref();
  }
}

/** The lines of English that can be read with confidence. It runs offline, on a thread that starts at first use. */
export async function readLines(image: Pixels, enlargement: number): Promise<string[]> {
  const size = { width: Math.round(image.width * enlargement), height: Math.round(image.height * enlargement) };
  const lines = await recognise(await toPng(await resized(image, size)));
  return lines
    .filter(({ words }) => words.every(({ confidence }) => confidence >= MIN_CONFIDENCE))
    .map(({ text }) => text.trim())
    .filter((text) => /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text));
}
