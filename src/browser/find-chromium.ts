import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BrowserDeltaError } from '../../model/errors.js';
import { chromium } from './playwright.js';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];
const EDGE_NAMES = ['microsoft-edge-stable', 'microsoft-edge', 'msedge'];

/** The browser to launch: BD_CHROME_PATH, else one on PATH or in a usual place, else Playwright's copy, else Edge. */
export async function findChromium(): Promise<string> {
  const chosen = process.env.BD_CHROME_PATH;
  if (chosen) {
    if (isProgram(chosen)) return path.resolve(chosen);
    throw new BrowserDeltaError(`no Chromium at ${chosen}, which BD_CHROME_PATH names: correct it or unset it`);
  }
  const installed = [...placesOnPath(PROGRAM_NAMES), ...usualPlaces()].find(isProgram);
  if (installed) return installed;
  const downloaded = chromium().executablePath();
  if (isProgram(downloaded)) return downloaded;
  const edge = [...placesOnPath(EDGE_NAMES), ...placesOfEdge()].find(isProgram);
  if (edge) return edge;
  throw new BrowserDeltaError(
    'no Chromium found: install Chrome, Chromium or Edge, run `npx playwright install chromium`, or set BD_CHROME_PATH',
  );
}

function placesOnPath(names: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const extension = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name + extension)));
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') return macApplications('Google Chrome', 'Chromium');
  if (process.platform === 'win32')
    return windowsPrograms('Google/Chrome/Application/chrome.exe', 'Chromium/Application/chrome.exe');
  return [...PROGRAM_NAMES.map((name) => `/usr/bin/${name}`), '/opt/google/chrome/chrome', '/snap/bin/chromium'];
}

function placesOfEdge(): string[] {
  if (process.platform === 'darwin') return macApplications('Microsoft Edge');
  if (process.platform === 'win32') return windowsPrograms('Microsoft/Edge/Application/msedge.exe');
  return ['/opt/microsoft/msedge/msedge'];
}

function macApplications(...names: string[]): string[] {
  return ['/Applications', path.join(os.homedir(), 'Applications')].flatMap((folder) =>
    names.map((name) => `${folder}/${name}.app/Contents/MacOS/${name}`),
  );
}

function windowsPrograms(...files: string[]): string[] {
  return ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA']
    .flatMap((variable) => process.env[variable] ?? [])
    .flatMap((folder) => files.map((file) => path.join(folder, file)));
}

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
