// Preloaded into a process, it makes native modules look for their musl builds.
const fs = require('node:fs');

const { existsSync } = fs;
fs.existsSync = (file) => file === '/etc/alpine-release' || existsSync(file);
