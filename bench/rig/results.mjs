// A section's measurements as a JSON file, with the machine that they were made on.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { withChromium, withTab } from './chromium.mjs';
import { inProject } from './places.mjs';

export const PUBLISHED = inProject('bench/results');

const fileOf = (folder, section) => path.join(folder, `${section}.json`);

export async function saveResults(folder, section, results) {
  const record = { date: new Date().toISOString().slice(0, 10), machine: await machine(), results };
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(fileOf(folder, section), `${JSON.stringify(record, null, 1)}\n`);
}

export const loadResults = (folder, section) => JSON.parse(fs.readFileSync(fileOf(folder, section), 'utf8'));

async function machine() {
  const { product } = await withChromium((browser) => withTab(browser, (tab) => tab.Browser.getVersion()));
  return {
    cpu: os.cpus()[0].model,
    cores: os.availableParallelism(),
    memoryGb: Math.round(os.totalmem() / 2 ** 30),
    system: `${os.type()} ${os.arch()}`,
    node: process.versions.node,
    chromium: product.split('/')[1],
  };
}
