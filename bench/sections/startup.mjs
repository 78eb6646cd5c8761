// The time from nothing to a first observation and back, beside agent-browser, and of `--help` beside an idle Node.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findChromium } from '../../dist/src/browser/find-chromium.js';
import { median, timed } from '../rig/numbers.mjs';
import { BD_FLOW, inPeers } from '../rig/places.mjs';
import { withScratch } from '../rig/scratch.mjs';
import { sendHtml, serve } from '../rig/serve.mjs';

const ROUNDS = 21;
const OPEN_ROUNDS = 9;
const AGENT_BROWSER = inPeers(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);

const timeNode = async (...args) => (await timed(() => execFileSync(process.execPath, args))).ms;

export async function measure() {
  const results = { bareMs: [], helpMs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    results.bareMs.push(await timeNode('-e', '0'));
    results.helpMs.push(await timeNode(BD_FLOW, '--help'));
  }
  Object.assign(results, await withScratch(timeFirstLooks));
  console.error(...Object.entries(results).map(([kind, times]) => `${kind} ${median(times)}`));
  return results;
}

async function timeFirstLooks(folder) {
  fs.chmodSync(AGENT_BROWSER, 0o755);
  const chromium = await findChromium();
  const env = {
    ...{ PATH: process.env.PATH, HOME: folder, TMPDIR: folder, BD_CHROME_PATH: chromium },
    AGENT_BROWSER_EXECUTABLE_PATH: chromium,
    AGENT_BROWSER_ARGS: '--no-sandbox,--disable-background-networking,--no-proxy-server',
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_SOCKET_DIR: folder,
  };
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  const { origin, close } = await serve((_, response) => sendHtml(response, '<h1>Orders</h1><button>Refresh</button>'));
  const tools = {
    openMs: [() => run(process.execPath, BD_FLOW, 'open', origin), () => run(process.execPath, BD_FLOW, 'close')],
    peerOpenMs: [() => run(AGENT_BROWSER, 'batch', `open ${origin}`, 'snapshot'), () => run(AGENT_BROWSER, 'close')],
  };
  const results = { openMs: [], peerOpenMs: [] };
  try {
    for (let round = 0; round < OPEN_ROUNDS; round++) {
      for (const [kind, [look, end]] of Object.entries(tools)) {
        const { value, ms } = await timed(() => look().finally(end));
        if (!value.includes('Refresh')) throw new Error(`no button in: ${value}`);
        results[kind].push(ms);
        // A browser that is still on its way out would slow the next one.
        await sleep(500);
      }
    }
  } finally {
    close();
  }
  return results;
}
