import fs from 'node:fs';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { Settings } from '../../../model/settings.js';
import { defaultChain } from '../../../operators/built-in.js';
import { readImport } from '../../../sources/import/read-import.js';
import { compactRun } from '../../../src/compact-run.js';
import { importRun } from '../../../src/import-run.js';
import { readLines, scratch } from '../../support/scratch.js';

export const PASSWORD = 'hunter2 & co';

export const SIGN_IN = `<!doctype html><title>Sign in</title><link rel="icon" href="data:,"><main><h1>Shop</h1>
<form onsubmit="event.preventDefault(); console.error('no stock'); fetch('/status?code=503'); told.textContent = 'Hello ' + user.value + ', ' + word.value">
<p><label>User <input id="user" bid="1"></label>
<p><label>Magic word <input id="word" type="password" bid="2"></label>
<p><select aria-label="Size" bid="3"><option>S<option>M</select> <button bid="4"><b bid="5">Go</b></button></form>
<ul><li>Tea <button bid="6" onclick="this.parentNode.remove()">Delete</button><li>Jam <button bid="7" onclick="this.parentNode.remove()">Delete</button></ul>
<canvas id="chart" width="120" height="60"></canvas>
<span bid="8" onclick="chart.getContext('2d').fillRect(5, 5, 80, 40)">Draw</span><p id="told" role="alert"></p></main>`;

/** Imports a recording and compacts it, in this process. */
export async function imported(file: string) {
  const warnings: string[] = [];
  const { recording } = (await readImport(file, { warn: (it) => warnings.push(it), exporter: 'export.py' })) as any;
  const options = { file, runsDir: scratch(), runId: 'run', settings: Settings.parse({ ocr: false }) };
  const folder = await importRun(recording, options).finally(() => recording.close?.());
  await compactRun(folder, { through: defaultChain() });
  return { ...runIn(folder), warnings };
}

export function runIn(folder: string) {
  const observations = readLines(folder, 'compact_observations.jsonl');
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.jsonl?$/.test(name));
  return {
    folder,
    manifest: JSON.parse(fs.readFileSync(path.join(folder, 'run.json'), 'utf8')),
    steps: readLines(folder, 'steps.jsonl'),
    observations,
    texts: observations.map(({ llm_observation }) => llm_observation),
    everyText: files.map((name) => fs.readFileSync(path.join(folder, name), 'utf8')).join('\n'),
  };
}

/** A zip file, whose entries may claim any name and size. */
export function zipOf(entries: Record<string, string>, claimedSize?: number) {
  const fields = (...values: [bytes: number, value: number][]) =>
    Buffer.concat(values.map(([bytes, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, bytes)));
  let [body, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [file, text] of Object.entries(entries)) {
    const [name, data] = [Buffer.from(file), deflateRawSync(text)];
    const size = claimedSize ?? Buffer.byteLength(text);
    const shared = fields([2, 20], [2, 0], [2, 8], [4, 0], [4, 0], [4, data.length], [4, size], [4, name.length]);
    const place = fields([4, 0], [2, 0], [4, 0], [4, body.length]);
    directory = Buffer.concat([directory, fields([4, 0x02014b50], [2, 20]), shared, place, name]);
    body = Buffer.concat([body, fields([4, 0x04034b50]), shared, name, data]);
  }
  const count = Object.keys(entries).length;
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, directory.length], [4, body.length], [2, 0]);
  return Buffer.concat([body, directory, end]);
}
