#!/usr/bin/env node
// An agent runs a session command at every step, and loading their ES modules one by one takes longer than starting
// Node. So the build makes one CommonJS file of this and of them, which also prints the help, and hands every
// other command to main.js.
import { COMMANDS } from './commands/index.js';
import { SESSION_COMMANDS } from './commands/session-commands.js';
import { givenArguments, runProgram } from './program.js';

const [first = '--help', second] = givenArguments();
const isOnRuns = first === 'diff' && second === 'runs';
if ((Object.hasOwn(SESSION_COMMANDS, first) && !isOnRuns) || first.startsWith('-')) runProgram(COMMANDS);
else void import('./main.js');
