// Every call from a shell pays for what this file loads, so it imports no library.
import { BrowserDeltaError, InputError } from '../../model/errors.js';
import { type SessionAddress, sessionAddress } from './address.js';
import { connect, howToOpen, type Reply, type Request, receive } from './protocol.js';

/** A process that has just answered may be ending as we connect. */
const MAX_STARTS = 3;

/** Has the named session's background process carry out a request, and starts one for a request that opens a page. */
export async function ask(name: string, request: Request): Promise<Reply> {
  const address = sessionAddress(name);
  const { command } = request.call;
  const mayStart = command === 'open' || command === 'diff url';
  const hasOwnChain = 'flags' in request.call && request.call.flags.through !== undefined;
  let reply = await exchange(address, request);
  for (let starts = 0; mayStart && typeof reply === 'string' && starts < MAX_STARTS; starts++) {
    await (await import('./start-daemon.js')).startDaemon(address, hasOwnChain);
    reply = await exchange(address, request);
  }
  if (typeof reply !== 'string') return reply;
  if (command === 'close') return { output: request.json ? '{"closed":false}' : 'no page is open' };
  if (reply === 'absent' && !mayStart) throw new InputError(`no page is open: ${howToOpen(name)}`);
  throw new BrowserDeltaError(`the session ended before it answered (its log is ${address.log}): ${howToOpen(name)}`);
}

async function exchange(address: SessionAddress, request: Request): Promise<Reply | 'absent' | 'ended'> {
  const socket = await connect(address.socket);
  if (!socket) return 'absent';
  socket.write(`${JSON.stringify(request)}\n`);
  const line = await receive(socket);
  socket.destroy();
  return line === undefined ? 'ended' : JSON.parse(line);
}
