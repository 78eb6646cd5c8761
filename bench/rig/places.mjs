import path from 'node:path';

export const inProject = (...parts) => path.join(import.meta.dirname, '../..', ...parts);

export const inPeers = (...parts) => inProject('bench/peers/node_modules', ...parts);

export const BD_FLOW = inProject('dist/src/cli/bin.cjs');

/** Debian's python3.11-doc. */
export const PYTHON_DOCS = '/usr/share/doc/python3.11/html';
