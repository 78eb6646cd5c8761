import fs from 'node:fs/promises';
import path from 'node:path';
import { inPeers } from '../rig/places.mjs';
import { startMcpServer } from './mcp-client.mjs';
import { PLAYWRIGHT_REF } from './playwright-core.mjs';
import { refIn } from './refs.mjs';

const SNAPSHOT_LINK = /\[Snapshot\]\((.+?)\)/;

/** `settleMs` replaces its fixed wait after each action. */
export async function playwrightMcp({ url, folder }, { settleMs } = {}) {
  const flags = ['--cdp-endpoint', url, '--output-dir', path.join(folder, 'out'), '--codegen', 'none'];
  if (settleMs !== undefined) flags.push('--timeout-settle', String(settleMs));
  const { call, close } = await startMcpServer([inPeers('@playwright/mcp/cli.js'), ...flags], { folder });

  /** An action's reply only links to its snapshot. */
  async function withSnapshot({ text }) {
    const file = SNAPSHOT_LINK.exec(text)?.[1];
    return { text: file ? `${text}\n${await fs.readFile(path.resolve(folder, file), 'utf8')}` : text };
  }
  return {
    open: (url) => call('browser_navigate', { url }).then(withSnapshot),
    refOf: (view, name) => refIn(view, name, PLAYWRIGHT_REF),
    clickAndLook: (target) => call('browser_click', { target }).then(withSnapshot),
    actions: {
      click: ({ ref }) => call('browser_click', { target: ref }),
      hover: ({ ref }) => call('browser_hover', { target: ref }),
      type: ({ ref, text }) => call('browser_type', { target: ref, text }),
      select: ({ ref, text }) => call('browser_select_option', { target: ref, values: [text] }),
      dialog: ({ accept }) => call('browser_handle_dialog', { accept }),
    },
    look: () => call('browser_snapshot').then(withSnapshot),
    screenshot: async () => (await call('browser_take_screenshot', { scale: 'css' })).images,
    close,
  };
}
