// current-server.mjs on stdio. It follows a JSON file, and notes events in `<file>.log`.
import { appendFileSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { currentServer } from './current-server.mjs';

const file = process.argv[2];
const { modernOnly, startDelay = 0 } = JSON.parse(readFileSync(file, 'utf8'));
const note = (event) => appendFileSync(`${file}.log`, `${JSON.stringify(event)}\n`);

note({ started: process.pid });
await delay(startDelay);
serveStdio(currentServer(note), { legacy: modernOnly ? 'reject' : 'serve' });
