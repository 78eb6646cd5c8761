// Every tool is driven through the same few calls, each of which resolves to what the agent would read:
// `open(url)` navigates and gives the first view, `refOf(view, name)` finds an element in it, and
// `clickAndLook(ref)` is one step by the tool's fastest way.
// A peer also has the parts of a step: `actions` by type, `look()` and `screenshot()`.
import { withChromium } from '../rig/chromium.mjs';
import { slowLink } from '../rig/slow-link.mjs';
import { agentBrowser } from './agent-browser.mjs';
import { browserDelta } from './browserdelta.mjs';
import { chromeDevtoolsMcp } from './chrome-devtools-mcp.mjs';
import { floor } from './floor.mjs';
import { playwrightCore } from './playwright-core.mjs';
import { playwrightMcp } from './playwright-mcp.mjs';

export const TOOLS = {
  browserdelta: { label: 'BrowserDelta', start: browserDelta },
  recording: { label: 'BrowserDelta, recording', start: (browser) => browserDelta(browser, { recording: true }) },
  floor: { label: 'the floor', start: floor },
  'agent-browser': { label: 'agent-browser', isPeer: true, start: agentBrowser },
  'playwright-core': { label: 'playwright-core', isPeer: true, start: playwrightCore },
  'playwright-mcp': { label: 'Playwright MCP', isPeer: true, start: playwrightMcp },
  'playwright-mcp-no-wait': {
    label: 'Playwright MCP, no wait',
    isPeer: true,
    start: (browser) => playwrightMcp(browser, { settleMs: 0 }),
  },
  'chrome-devtools-mcp': { label: 'chrome-devtools-mcp', isPeer: true, start: chromeDevtoolsMcp },
};

/** Runs `work` with the tool attached to a browser of its own. */
export function withTool(name, work) {
  return withChromium((browser) => attached(name, browser, work));
}

/** The same, with the browser behind a slow link, which counts its `bytes()`. */
export function withRemoteTool(name, work) {
  return withChromium(async (browser) => {
    const link = await slowLink(browser.port);
    return attached(name, { ...browser, ...link }, work).finally(link.close);
  });
}

async function attached(name, browser, work) {
  const tool = await TOOLS[name].start(browser);
  try {
    return await work(tool, browser);
  } finally {
    await tool.close();
  }
}
