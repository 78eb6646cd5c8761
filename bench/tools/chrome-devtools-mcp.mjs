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
  return {
    open: (url) => call('navigate_page', { url }).then(look),
    refOf: (view, name) => refIn(view, name, /uid=(\w+)/),
    clickAndLook: (uid) => call('click', { uid, includeSnapshot: true }),
    close: server.close,
  };
}
