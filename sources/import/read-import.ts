import fs from 'node:fs/promises';
import { InputError } from '../../model/errors.js';
import { linesOf } from '../../model/input/decode.js';
import type { Task } from '../../model/task.js';
import { chunksOf, readJson } from '../files.js';
import type { Recording } from './recording.js';

export type Imported = { recording: Recording } | { task: Task };

interface ImportOptions {
  warn(message: string): void;
  /** The path of the BrowserGym exporter, for the message that says to run it. */
  exporter: string;
}

/** Reads another tool's file, whose kind is told by its content. */
export async function readImport(file: string, { warn, exporter }: ImportOptions): Promise<Imported> {
  const entries = await fs.readdir(file).catch((): string[] => []);
  if (entries.includes('step_0.pkl.gz'))
    throw new InputError(`${file}: export this BrowserGym episode first: python3 "${exporter}" "${file}"`);
  if (/\.pkl(\.gz)?$/.test(file))
    throw new InputError(`${file}: export the episode's whole folder first, with python3 "${exporter}"`);
  if (await isZip(file)) return { recording: await (await import('./playwright/trace.js')).readTrace(file, warn) };
  if (await isExportedEpisode(file))
    return { recording: await (await import('./browsergym/episode.js')).readEpisode(file, warn) };
  return { task: (await import('./recorder/user-flow.js')).taskOf(await readJson(file), warn) };
}

async function isZip(file: string): Promise<boolean> {
  for await (const [first, second] of chunksOf(file)) return first === 0x50 && second === 0x4b;
  return false;
}

async function isExportedEpisode(file: string): Promise<boolean> {
  for await (const { text } of linesOf(chunksOf(file), file)) return /"format":\s*"browsergym"/.test(text);
  return false;
}
