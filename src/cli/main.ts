#!/usr/bin/env node
import { COMMANDS } from './commands/index.js';
import { runProgram } from './program.js';

runProgram(COMMANDS);
