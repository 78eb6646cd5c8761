import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Serves on loopback. Resolves to the origin, and a function that stops the server. */
export async function serve(respond) {
  const server = http.createServer((request, response) => respond(new URL(request.url, 'http://localhost'), response));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export function sendHtml(response, html) {
  response.writeHead(html ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

export function sendFile(response, file) {
  fs.readFile(file, (error, bytes) => {
    const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
    response.writeHead(error ? 404 : 200, { 'content-type': `${type}; charset=utf-8` }).end(bytes);
  });
}
