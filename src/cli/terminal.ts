import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { LogLine } from '../core';

/** Control characters other than tabs and line breaks, and those that reorder text. */
const controls = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a server or a file must not move the cursor or set the clipboard, in a terminal or a CI log. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(controls, '');
}

/** JSON that parses to exactly the value, and is safe to show. */
export function toJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(
    controls,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Writes a line of the result. */
export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Writes a line that is no part of the result. */
export function tell(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Anything but a yes is a no, the end of the input too. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  if (process.stdin.readableEnded) return false;
  process.stderr.write(`${plain(question)} [y/N] `);
  // Without `terminal`, Ctrl+C stays a signal to the whole program.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  try {
    for await (const line of lines) return /^y(?:es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
  }
}

export function tellLogLine({ level, text }: LogLine): void {
  tell(`patchbay [${level}] ${text}`);
}
