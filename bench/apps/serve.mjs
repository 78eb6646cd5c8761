// Serves real applications on loopback. Install them once with `npm install --prefix bench/apps --ignore-scripts`.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

/** Debian's python3.11-doc. */
const PYTHON_DOCS = '/usr/share/doc/python3.11/html';

const PATHS = {
  todomvc: '/node_modules/todomvc/examples/react/index.html',
  'ag-grid': '/pages/ag-grid.html',
  tinymce: '/pages/tinymce.html',
  shoelace: '/pages/shoelace.html',
  echarts: '/pages/echarts.html',
  leaflet: '/pages/leaflet.html',
  reveal: '/node_modules/reveal.js/demo.html',
  monaco: '/pages/monaco.html',
  dropdown: '/pages/dropdown.html',
  'python-docs': '/python-docs/library/stdtypes.html',
};
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
/** The reveal.js demo embeds pictures and frames from the web, which a benchmark must not depend on. */
const ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

function fileAt(pathname) {
  const inDocs = pathname.startsWith('/python-docs/');
  return inDocs
    ? path.join(PYTHON_DOCS, pathname.slice('/python-docs'.length))
    : path.join(import.meta.dirname, pathname);
}

/** Resolves to each application's URL by name, and a function that stops the server. */
export async function serveApps() {
  const missing = Object.values(PATHS)
    .map(fileAt)
    .find((file) => !fs.existsSync(file));
  if (missing) throw new Error(`${missing} is missing: install bench/apps with npm, and python3.11-doc with apt`);
  const server = http.createServer((request, response) => {
    const file = fileAt(new URL(request.url, 'http://localhost').pathname);
    fs.readFile(file, (error, bytes) => {
      const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
      response.setHeader('content-security-policy', ONLY_THIS_SERVER);
      response.writeHead(error ? 404 : 200, { 'content-type': `${type}; charset=utf-8` }).end(bytes);
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    urls: Object.fromEntries(Object.entries(PATHS).map(([name, at]) => [name, origin + at])),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
