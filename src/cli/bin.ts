#!/usr/bin/env node
// An agent runs a session command at every step, and loading their ES modules one by one takes longer than starting
// Node. So the build makes one CommonJS file of this and of them, which hands every other command to main.js.
import { SESSION_COMMANDS } from './commands/session-commands.js';
import { givenArguments, runProgram } from './program.js';

if (Object.hasOwn(SESSION_COMMANDS, givenArguments()[0] ?? '')) runProgram(SESSION_COMMANDS);
else void import('./main.js');
