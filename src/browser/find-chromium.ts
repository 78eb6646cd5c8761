import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BrowserDeltaError } from '../../model/errors.js';
import { chromium } from './playwright.js';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];

/** The browser to launch: BD_CHROME_PATH, else one on PATH or in a usual place, else Playwright's own copy. */
export async function findChromium(): Promise<string> {
  const chosen = process.env.BD_CHROME_PATH;
  if (chosen) {
    if (isProgram(chosen)) return path.resolve(chosen);
    throw new BrowserDeltaError(`no Chromium at ${chosen}, which BD_CHROME_PATH names: correct it or unset it`);
  }
  const installed = [...placesOnPath(), ...usualPlaces()].find(isProgram);
  if (installed) return installed;
  const downloaded = chromium().executablePath();
  if (isProgram(downloaded)) return downloaded;
  throw new BrowserDeltaError(
    'no Chromium found: install Chrome or Chromium, run `npx playwright install chromium`, or set BD_CHROME_PATH',
  );
}

function placesOnPath(): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const extension = process.platform === 'win32' ? '.exe' : '';
  return PROGRAM_NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name + extension)));
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', path.join(os.homedir(), 'Applications')].flatMap((folder) =>
      ['Google Chrome', 'Chromium'].map((name) => `${folder}/${name}.app/Contents/MacOS/${name}`),
    );
  }
  if (process.platform === 'win32') {
    return ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA']
      .flatMap((variable) => process.env[variable] ?? [])
      .flatMap((folder) =>
        ['Google/Chrome', 'Chromium'].map((name) => path.join(folder, name, 'Application/chrome.exe')),
      );
  }
  return [...PROGRAM_NAMES.map((name) => `/usr/bin/${name}`), '/opt/google/chrome/chrome', '/snap/bin/chromium'];
}

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
