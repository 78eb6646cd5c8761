// Compares the names of controls with what the Web Platform Tests expect. Run `npm run build` first, and give it the
// `accname` folder of those tests: Playwright's repository has a copy in tests/assets/wpt.
import fs from 'node:fs';
import path from 'node:path';
import { launch } from '../dist/src/browser/launch.js';
import { Driver } from '../dist/src/session/driver.js';
import { sendHtml, serve } from './rig/serve.mjs';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('usage: node bench/accname.mjs WPT_ACCNAME_FOLDER');

/** The older tests keep their one expectation in a script. */
function scriptedCase(html) {
  const [, id, name] = /"element" : "(.+?)".*?"ATK".*?"name",\s*"is",\s*("(?:[^"\\]|\\.)*")/s.exec(html) ?? [];
  return id && { id, name: JSON.parse(name) };
}

/** Runs in the probe's world. */
function casesIn(scripted) {
  const marked = [...document.querySelectorAll('[data-expectedlabel]')].map((it) => [it, it.dataset.expectedlabel]);
  const cases = scripted ? [[document.getElementById(scripted.id), scripted.name]] : marked;
  return cases.map(([element, name]) => ({ id: globalThis.probe.idOf(element), name, test: element.dataset.testname }));
}

const plain = (name = '') => name.replace(/\s+/g, ' ').trim();
let page = '';
const server = await serve((url, response) => sendHtml(response, (url.pathname.endsWith('.html') && page) || ''));
const driver = new Driver(await launch({}), {});
let [controls, agree] = [0, 0];
try {
  await driver.open('about:blank');
  for (const file of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.html'))) {
    const html = fs.readFileSync(path.join(folder, file), 'utf8');
    const scripted = scriptedCase(html);
    if (!scripted && !html.includes('data-expectedlabel')) continue;
    // A password would be masked in the names of every later page.
    page = html.replace(/<input[^>]*type="password"[^>]*>/g, (tag) => tag.replace(/ value="[^"]*"/, ''));
    await driver.step({ type: 'goto', url: `${server.origin}/${file}` });
    const probe = driver.source.active.main;
    const { result } = await probe.session.send('Runtime.evaluate', {
      expression: `(${casesIn})(${JSON.stringify(scripted)})`,
      contextId: probe.contextId,
      returnByValue: true,
    });
    for (const { id, name, test = '' } of result.value) {
      const node = driver.feed.query.nodeAt(probe.addressOf(id));
      if (!node?.control) continue;
      controls++;
      if (plain(node.name) === plain(name)) agree++;
      else console.log(`${file} ${test}: "${plain(name)}", here "${plain(node.name)}"`);
    }
  }
} finally {
  await driver.stop();
  server.close();
}
console.log(`${agree} of ${controls} agree, ${((100 * agree) / controls).toFixed(1)}%`);
