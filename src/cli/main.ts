#!/usr/bin/env node
import { hook } from './hook';

// Agents run the hook before their every tool, so it does not wait for the other commands to load.
const isHook = process.argv.length === 3 && process.argv[2] === 'hook';
void (isHook ? hook() : import('./program').then(({ runProgram }) => runProgram()));
