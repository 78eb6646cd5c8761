import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bdFlow } from '../../support/bd-flow.js';
import { startSite } from '../../support/live.js';
import { choosing, modelServer } from '../../support/model-server.js';
import { scratch, writeFile } from '../../support/scratch.js';

test('bd-flow agent keeps a login, a download, a secret and the fence', async () => {
  const [cwd, site, other] = [scratch(), await startSite(), await startSite()];
  onTestFinished(site.close);
  onTestFinished(other.close);
  const file = site.add('a,b', { bare: true, headers: { 'content-disposition': 'attachment; filename=rows.csv' } });
  const url = site.add(`<input aria-label="Code" oninput="document.cookie = 'code=' + value"><p>kim@own.test</p>
    <a href="${file}">Export</a> <a href="/redirect?to=${other.add('elsewhere')}">Away</a>`);
  writeFile(cwd, 'secrets.env', 'CODE=zq81x7');
  const script = [
    { type: 'type', target: 'Code', text: '{{CODE}}' },
    { type: 'click', target: 'Export' },
    { type: 'click', target: 'Away' },
    { type: 'done' },
  ];
  const { requests } = await modelServer((_, index) => choosing(script[index]));
  const flags = `--allow-origin ${new URL(url).origin} --no-local-files --storage-state state.json --downloads files
    --secrets-file secrets.env --mask email --url ${url} --settle-cap 20000`;
  const { status, stdout, stderr } = await bdFlow(['agent', '--goal', 'Enter zq81x7', ...flags.split(/\s+/)], { cwd });
  expect(status, stderr).toBe(0);
  expect(requests[0].body).toMatchObject({ instructions: expect.stringContaining('Secrets: {{CODE}}') });
  expect(requests[3].text).toMatch(/download.* saved as .*rows\.csv.*blocked page/s);
  expect(JSON.stringify([requests.map(({ text }) => text), stdout, stderr])).not.toMatch(/zq81x7|kim@/);
  expect(fs.readFileSync(path.join(cwd, 'files/rows.csv'), 'utf8')).toBe('a,b');
  expect(fs.readFileSync(path.join(cwd, 'state.json'), 'utf8')).toContain('"zq81x7"');
});
