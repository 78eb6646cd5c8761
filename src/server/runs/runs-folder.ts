import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { MANIFEST_FILE, STEPS_FILE } from '../../../model/run.js';
import { isInside, runFolder } from '../../../model/run-paths.js';
import { quoted } from '../../../model/text.js';
import { notFound } from '../errors.js';
import { ServedRun } from './served-run.js';

/** The runs in a folder, which need not exist yet. */
export class RunsFolder {
  readonly #runs = new Map<string, ServedRun>();
  #realFolder: string | undefined;

  constructor(readonly folder: string) {}

  /** By name. */
  async all(): Promise<ServedRun[]> {
    const names = existsSync(this.folder) ? (await fs.readdir(this.folder)).sort() : [];
    for (const id of this.#runs.keys()) if (!names.includes(id)) this.#runs.delete(id);
    const runs = await Promise.all(names.map((id) => this.run(id).catch(() => undefined)));
    return runs.filter((run) => run !== undefined);
  }

  async run(id: string): Promise<ServedRun> {
    const folder = await fs.realpath(runFolder(this.folder, id)).catch(() => undefined);
    if (folder === undefined || !(await this.#holdsRun(folder))) throw notFound(`there is no run ${quoted(id, 80)}`);
    const known = this.#runs.get(id);
    const run = known?.folder === folder ? known : new ServedRun(id, folder);
    this.#runs.set(id, run);
    return run;
  }

  /** A message with its paths made relative, since a client has no use for the server's own. */
  withoutLocation(message: string): string {
    return this.#realFolder ? message.replaceAll(this.#realFolder + path.sep, '') : message;
  }

  async #holdsRun(realFolder: string): Promise<boolean> {
    this.#realFolder = await fs.realpath(this.folder);
    const isRun = [MANIFEST_FILE, STEPS_FILE].some((name) => existsSync(path.join(realFolder, name)));
    return isRun && isInside(this.#realFolder, realFolder);
  }
}
