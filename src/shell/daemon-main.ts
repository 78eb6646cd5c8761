// The background process of one named session.
import { sessionAddress } from './address.js';
import { Daemon } from './daemon.js';

const daemon = new Daemon(sessionAddress(process.argv[2] ?? ''));
const isListening = await daemon.listen();
// The command that started us may have been interrupted by now.
await new Promise((resolve) => process.send?.('ready', resolve));
if (isListening) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => daemon.end());
  await daemon.ended;
}
process.exit();
