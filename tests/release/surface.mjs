// What a built checkout offers to programs, one fact to a line, so that what is added later takes no line away.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Command } from 'commander';

const load = (root, file) => import(pathToFileURL(path.join(root, file)).href);
const manifestOf = (root) => JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

async function exported(root) {
  const lines = [];
  for (const [entry, file] of Object.entries(manifestOf(root).exports)) {
    const module = path.posix.join('browserdelta', entry);
    lines.push(module);
    if (!file.endsWith('.js')) continue;
    for (const [name, value] of Object.entries(await load(root, file))) {
      lines.push(`${module} ${name}: ${typeof value}`);
      const members = Object.getOwnPropertyNames(value.prototype ?? {}).filter((member) => member !== 'constructor');
      lines.push(...[...Object.keys(value), ...members].map((member) => `${module} ${name}.${member}`));
    }
  }
  return lines;
}

function* usage(command, prefix) {
  yield prefix;
  for (const alias of command.aliases()) yield `${prefix} alias ${alias}`;
  for (const [at, { variadic, required, argChoices = [] }] of command.registeredArguments.entries()) {
    const argument = `${prefix} argument ${at + 1}`;
    yield* [argument, ...argChoices.map((choice) => `${argument} ${choice}`)];
    if (variadic) yield `${argument} repeats`;
    if (!required) yield `${argument} is optional`;
  }
  for (const { short, long, required, optional, defaultValue, argChoices = [], envVar } of command.options) {
    for (const flag of [short, long].filter(Boolean)) yield `${prefix} ${flag}${required || optional ? ' VALUE' : ''}`;
    for (const choice of argChoices) yield `${prefix} ${long} ${choice}`;
    if (defaultValue !== undefined) yield `${prefix} ${long} defaults to ${JSON.stringify(defaultValue)}`;
    if (envVar) yield `${prefix} ${long} reads ${envVar}`;
  }
  for (const inner of command.commands) yield* usage(inner, `${prefix} ${inner.name()}`);
}

async function commands(root) {
  const lines = Object.keys(manifestOf(root).bin);
  for (const [name, [, module]] of Object.entries((await load(root, 'dist/src/cli/commands/index.js')).COMMANDS)) {
    const command = new Command(name);
    (await module()).define(command);
    lines.push(...usage(command, `bd-flow ${name}`));
  }
  return lines;
}

function* accepted(schema, prefix) {
  for (const type of schema.enum?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat())
    yield `${prefix}: ${type}`;
  for (const choice of schema.anyOf ?? []) yield* accepted(choice, prefix);
  if (schema.items) yield* accepted(schema.items, `${prefix}[]`);
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    yield* accepted(field, `${prefix}.${name}`);
    if (!schema.required?.includes(name)) yield `${prefix}.${name} is optional`;
  }
}

async function tools(root) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [path.join(root, manifestOf(root).bin['bd-flow']), 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  try {
    return (await client.listTools()).tools.flatMap(({ name, inputSchema }) => [...accepted(inputSchema, name)]);
  } finally {
    await client.close();
  }
}

async function routes(root) {
  const { createApp } = await load(root, 'dist/src/server/app.js');
  const { routes } = createApp({ runsDir: 'runs', host: '127.0.0.1', onWarning() {} });
  return routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`);
}

export const SURFACE = { exports: exported, commands, tools, routes };
