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
    run,
    close: () => run('close'),
  };
}
