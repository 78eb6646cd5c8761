import { expect, test } from 'vitest';
import { pageScripts } from '../../../sources/browser/page-scripts.js';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser();

test('the probe reads names and selects without what Chromium 122 lacks', async () => {
  await live.visit(`<p id="a">Nick</p><p id="b">name</p><input aria-labelledby=" a missing  b">
    <select aria-label="Size"><option>Small</select><div id="host"></div>
    <script>$('host').attachShadow({ mode: 'open' }).innerHTML = '<p id="a">Inner</p><input aria-labelledby="a">'</script>`);
  // This one runs in the page's own world, where built-ins can be taken away.
  const { probe, binding } = pageScripts(false, false);
  const messages = await live.page.evaluate(`{
    delete Element.prototype.ariaLabelledByElements;
    const { matches } = Element.prototype;
    Element.prototype.matches = function (selector) {
      return matches.call(this, selector.replaceAll(':open', ':unknown'));
    };
    const messages = [];
    window.${binding} = (message) => messages.push(JSON.parse(message));
    ${probe};
    probe.flush();
    probe.stop();
    messages;
  }`);
  const { nodes } = messages.find(({ type }) => type === 'patch').patch;
  const names = nodes.flatMap(({ fields }) => (fields.control ? fields.name : []));
  expect(names.sort()).toEqual(['Inner', 'Nick name', 'Size']);
});

test('a select that is open is still told as expanded', async () => {
  await live.visit('<select aria-label="Size"><option>Small</select>');
  expect(await live.click('Size')).toContain('expanded');
});
