#!/usr/bin/env node
import { wrapperCommand } from '../core';
import { hook } from './hook';

// Agents run the hook before their every tool, and the wrapper comes before a server's start. Neither waits for the
// other commands to load.
const only = process.argv.length === 3 ? process.argv[2] : undefined;
if (only === 'hook') void hook();
else if (only === wrapperCommand) void import('./sandbox/wrapper').then(({ runWrapper }) => runWrapper());
else void import('./program').then(({ runProgram }) => runProgram());
