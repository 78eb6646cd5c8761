import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError } from '../../model/errors.js';
import { likelyMeant } from '../../model/input/suggest.js';
import { withForwardSlashes } from '../../model/run-paths.js';
import { quoted } from '../../model/text.js';

/** Where the task pages are, under a checkout or any folder on the way to them. */
const PLACES = ['miniwob/html/miniwob', 'html/miniwob', 'miniwob', '.'];
const ENV_ID = /^(?:browsergym\/)?(?:miniwob[./])?([\w-]+?)(?:-v\d+)?$/i;

/** `click-button`, from BrowserGym's id, Farama's, or the name itself. */
export function taskNameOf(envId: string): string {
  const name = ENV_ID.exec(envId.trim())?.[1];
  if (!name) throw new InputError(`${quoted(envId, 80)} is no MiniWoB++ id, such as browsergym/miniwob.click-button`);
  return name.toLowerCase();
}

/** The user's copy of the MiniWoB++ pages. */
export class TaskPages {
  private constructor(
    private readonly base: URL,
    /** Not known of a server. */
    readonly names: string[] | undefined,
  ) {}

  static async at(address = process.env.MINIWOB_URL?.trim()): Promise<TaskPages> {
    if (!address)
      throw new InputError('set MINIWOB_URL to a checkout of miniwob-plusplus, or to the URL of its html/miniwob/');
    if (/^https?:/i.test(address) && URL.canParse(address))
      return new TaskPages(new URL(address.replace(/\/?$/, '/')), undefined);
    const root = /^file:\/\/\//i.test(address) ? fileURLToPath(address) : withForwardSlashes(address);
    // Every task page loads ../core/core.js.
    const folder = PLACES.map((place) => path.resolve(root, place)).find(
      (place) => existsSync(place) && existsSync(path.join(place, '../core/core.js')),
    );
    if (!folder) throw new InputError(`MINIWOB_URL: there are no MiniWoB++ pages in ${quoted(address)}`);
    const names = (await fs.readdir(folder)).flatMap((file) => /^(.+)\.html$/.exec(file)?.[1] ?? []);
    return new TaskPages(pathToFileURL(folder + path.sep), names.sort());
  }

  urlOf(task: string): string {
    if (this.names && !this.names.includes(task)) {
      const meant = likelyMeant(task, this.names);
      throw new InputError(`MINIWOB_URL has no task ${quoted(task)}${meant ? `: did you mean "${meant}"?` : ''}`);
    }
    return new URL(`${task}.html`, this.base).href;
  }
}
