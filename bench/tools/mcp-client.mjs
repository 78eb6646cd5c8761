import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const CALL_MS = 180_000;

/** Starts a Node MCP server over stdio. `call` resolves to a reply's text and images, even if it is an error. */
export async function startMcpServer(args, { folder, env }) {
  const client = new Client({ name: 'bench', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: folder,
      env: { HOME: folder, ...env },
      stderr: 'ignore',
    }),
  );
  async function call(name, input = {}) {
    const { content } = await client.callTool({ name, arguments: input }, { timeout: CALL_MS });
    return {
      text: content.flatMap((part) => part.text ?? []).join('\n'),
      images: content.flatMap((part) => (part.type === 'image' ? Buffer.from(part.data, 'base64') : [])),
    };
  }
  return { call, close: () => client.close() };
}
