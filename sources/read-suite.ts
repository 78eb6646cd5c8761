import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../model/errors.js';
import type { FieldPath, JsonDocument } from '../model/input/json.js';
import { isRecord } from '../model/input/misspelt-key.js';
import { fieldError, validated } from '../model/input/validate.js';
import { runFolder, withForwardSlashes } from '../model/run-paths.js';
import { readJson } from './files.js';

/** A run to evaluate. It may not exist: that is the run's own error, and does not stop a suite. */
export interface SuiteEntry {
  folder: string;
  /** The task's, for a run that has none of its own. */
  goal?: string;
}

const Suite = z.looseObject({ runs: z.array(z.unknown()).optional(), tasks: z.array(z.unknown()).optional() });
/** As much of a task as leads to its run. Its page and its files need no longer be there. */
const TaskName = z.looseObject({ id: z.string().nullish(), run_id: z.string().nullish(), goal: z.string().nullish() });

/** The runs that some run folders, run ids, task files and suite files stand for, each once and in order. */
export async function readSuites(names: readonly string[], runsDir: string): Promise<SuiteEntry[]> {
  const entries = new Map<string, SuiteEntry>();
  for (const name of names) {
    for (const entry of await new SuiteReader(runsDir).named(name, ['.'])) {
      const key = path.resolve(entry.folder);
      entries.set(key, { ...entry, ...entries.get(key) });
    }
  }
  return [...entries.values()];
}

class SuiteReader {
  /** `within` is the suite files that are being read, outermost first. */
  constructor(
    private readonly runsDir: string,
    private readonly within: readonly string[] = [],
  ) {}

  async named(written: string, folders: readonly string[]): Promise<SuiteEntry[]> {
    const name = fs.existsSync(written) ? written : withForwardSlashes(written.trim());
    const places = path.isAbsolute(name) ? [name] : [...folders, this.runsDir].map((folder) => path.join(folder, name));
    const found = places.find((place) => fs.existsSync(place));
    if (found === undefined) return [{ folder: /[/.]/.test(name) ? name : path.join(this.runsDir, name) }];
    return fs.statSync(found).isDirectory() ? [{ folder: found }] : this.#file(found);
  }

  async #file(file: string): Promise<SuiteEntry[]> {
    if (this.within.includes(fs.realpathSync(file))) throw new InputError(`${file}: the suite lists itself`);
    const document = await readJson(file);
    const items = itemsOf(document);
    if (!items) return [this.#task(document, path.parse(file).name)];
    if (items.length === 0) throw fieldError(document, [], 'the suite lists no runs');
    const inner = new SuiteReader(this.runsDir, [...this.within, fs.realpathSync(file)]);
    const entries: SuiteEntry[][] = [];
    for (const [field, value] of items) {
      const name = typeof value === 'string' || Number.isSafeInteger(value) ? String(value) : '';
      if (name.trim()) entries.push(await inner.named(name, [path.dirname(file), '.']));
      else if (isRecord(value))
        entries.push([this.#task({ value, placeOf: (at) => document.placeOf([...field, ...at]) })]);
      else throw fieldError(document, field, 'expected a run, a task file or a task');
    }
    return entries.flat();
  }

  #task(document: JsonDocument, fileName?: string): SuiteEntry {
    const { id, run_id, goal } = validated(TaskName, document);
    const runId = run_id ?? id ?? fileName;
    if (runId === undefined) throw fieldError(document, ['id'], 'missing');
    try {
      return { folder: path.join(this.runsDir, path.basename(runFolder(this.runsDir, runId))), ...(goal && { goal }) };
    } catch (error) {
      throw fieldError(document, ['id'], messageOf(error));
    }
  }
}

/** What a suite lists, each with its place in the file; nothing if the file is a task. */
function itemsOf(document: JsonDocument): [FieldPath, unknown][] | undefined {
  const { value } = document;
  if (Array.isArray(value)) return value.map((item, at) => [[at], item]);
  if (isRecord(value) && ('actions' in value || 'start_url' in value)) return undefined;
  const suite = isRecord(value) ? validated(Suite, document) : {};
  if (!suite.runs && !suite.tasks)
    throw fieldError(document, [], 'expected a task, a list of runs or tasks, or an object with "runs" or "tasks"');
  return (['runs', 'tasks'] as const).flatMap((key) =>
    (suite[key] ?? []).map((item, at): [FieldPath, unknown] => [[key, at], item]),
  );
}
