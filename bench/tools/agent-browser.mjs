import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import { inPeers } from '../rig/places.mjs';
import { refIn } from './refs.mjs';

const BINARY = inPeers(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
const SNAPSHOT = 'snapshot --delta --compact';
const SCREENSHOT = 'screenshot --if-changed';

export async function agentBrowser({ port, folder }) {
  await fs.chmod(BINARY, 0o755);
  const env = {
    HOME: folder,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_NO_AUTO_DIALOG: '1',
    AGENT_BROWSER_SESSION: 'bench',
    AGENT_BROWSER_SOCKET_DIR: folder,
    AGENT_BROWSER_SCREENSHOT_DIR: folder,
    AGENT_BROWSER_IDLE_TIMEOUT: '3m',
  };
  /** A refusal is part of what the agent reads. */
  const run = (...args) =>
    new Promise((resolve) => {
      execFile(BINARY, ['--cdp', String(port), ...args], { env, maxBuffer: 2 ** 28 }, (_error, stdout, stderr) =>
        resolve({ text: (stdout + stderr).trim() }),
      );
    });
  await run('get', 'url');
  return {
    open: (url) => run('batch', `open ${url}`, `${SNAPSHOT} --full`),
    refOf: (view, name) => refIn(view, name, /\bref=(e\d+)/),
    // One process for the three commands is its fastest way.
    clickAndLook: (ref) => run('batch', `click @${ref}`, SNAPSHOT, SCREENSHOT),
    actions: {
      click: ({ ref }) => run('click', `@${ref}`),
      hover: ({ ref }) => run('hover', `@${ref}`),
      type: ({ ref, text }) => run('fill', `@${ref}`, text),
      select: ({ ref, text }) => run('select', `@${ref}`, text),
      dialog: ({ accept }) => run('dialog', accept ? 'accept' : 'dismiss'),
    },
    async look(lastView) {
      const { text } = await run(...SNAPSHOT.split(' '), ...(lastView === undefined ? ['--full'] : []));
      return { text, view: viewAfter(lastView, text) };
    },
    async screenshot() {
      const file = /saved to (.+)/.exec((await run(...SCREENSHOT.split(' '))).text)?.[1];
      return file ? [await fs.readFile(file)] : [];
    },
    close: () => run('close'),
  };
}

/** The whole page as a model knows it, if it applies each delta without a slip. */
function viewAfter(lastView, output) {
  if (/^(unchanged|✗)/.test(output)) return lastView;
  const delta = /^\{$.*^\}$/ms.exec(output)?.[0];
  if (!delta) return output;
  const { startLine, deleteCount, lines } = JSON.parse(delta).treeChange;
  return lastView
    .split('\n')
    .toSpliced(startLine, deleteCount, ...lines)
    .join('\n');
}
