import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Action } from '../model/action.js';
import type { FieldPath } from '../model/input/json.js';
import { fieldError, validated } from '../model/input/validate.js';
import { withForwardSlashes } from '../model/run-paths.js';
import { Task } from '../model/task.js';
import { quoted } from '../model/text.js';
import { readJson } from './files.js';

/** A task with its `id` filled in, its `start_url` a URL and its files to upload absolute paths. */
export async function readTask(file: string): Promise<Task & { id: string }> {
  const document = await readJson(file);
  const task = validated(Task, document);
  const folders = [path.dirname(file), '.'];
  const notFound = (field: FieldPath, name: string): never => {
    throw fieldError(document, field, `no file ${quoted(name)} beside the task or in the working folder`);
  };
  const withFilesFound = (action: Action, index: number): Action => {
    const { url, files } = action;
    const found = files?.map((name, at) => findFile(name, folders) ?? notFound(['actions', index, 'files', at], name));
    // A `url` that is no file is left for the browser, which may know it as a link from the page it is on.
    return {
      ...action,
      ...(url && action.type !== 'wait' && { url: toUrl(url, folders) ?? url }),
      ...(found && { files: found }),
    };
  };
  return {
    ...task,
    id: task.id ?? path.parse(file).name,
    start_url: toUrl(task.start_url, folders) ?? notFound(['start_url'], task.start_url),
    actions: task.actions.map(withFilesFound),
  };
}

/** `address` if it is a URL, else the URL of the file that it names in one of `folders`, if there is one. */
export function toUrl(address: string, folders: readonly string[]): string | undefined {
  const trimmed = address.trim();
  if (/^(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/i.test(trimmed)) return `http://${trimmed}`;
  // One letter before the colon is a Windows drive.
  if (/^[a-z][a-z\d+.-]+:/i.test(trimmed)) return trimmed;
  const whole = findFile(trimmed, folders);
  if (whole) return pathToFileURL(whole).href;
  const [, name, queryAndHash] = /^([^?#]+)(.+)$/s.exec(trimmed) ?? [];
  const file = name && /^[?#]/.test(queryAndHash ?? '') && findFile(name, folders);
  return file ? pathToFileURL(file).href + queryAndHash : undefined;
}

function findFile(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => path.resolve(folder, withForwardSlashes(name))).find(existsSync);
}
