import connect from 'chrome-remote-interface';
import { sum } from '../rig/numbers.mjs';

/** Of all the browser's processes. */
export async function browserCpuSeconds({ port }) {
  const { webSocketDebuggerUrl } = await connect.Version({ host: '127.0.0.1', port });
  const browser = await connect({ target: webSocketDebuggerUrl, local: true });
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo').finally(() => browser.close());
  return sum(processInfo.map(({ cpuTime }) => cpuTime));
}

export function ownCpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
