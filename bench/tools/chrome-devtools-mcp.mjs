import { inPeers } from '../rig/places.mjs';
import { startMcpServer } from './mcp-client.mjs';
import { refIn } from './refs.mjs';

const SERVER = inPeers('chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js');
const OFFLINE = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' };

export async function chromeDevtoolsMcp({ url, folder }) {
  const args = [SERVER, '--browserUrl', url, '--no-usage-statistics', '--no-performance-crux'];
  const server = await startMcpServer(args, { folder, env: OFFLINE });
  await server.call('list_pages');
  const call = (name, input) => server.call(name, { pageId: 1, ...input });
  const look = () => call('take_snapshot');
  const fill = ({ ref, text }) => call('fill', { uid: ref, value: text });
  return {
    open: (url) => call('navigate_page', { url }).then(look),
    refOf: (view, name) => refIn(view, name, /uid=(\w+)/),
    clickAndLook: (uid) => call('click', { uid, includeSnapshot: true }),
    actions: {
      click: ({ ref }) => call('click', { uid: ref }),
      hover: ({ ref }) => call('hover', { uid: ref }),
      type: fill,
      select: fill,
      dialog: ({ accept }) => call('handle_dialog', { action: accept ? 'accept' : 'dismiss' }),
    },
    look,
    screenshot: async () => (await call('take_screenshot')).images,
    close: server.close,
  };
}
