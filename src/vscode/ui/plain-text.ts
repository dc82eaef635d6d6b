import * as vscode from 'vscode';
import { oneLine } from '../../core';

/**
 * Text from a server or a file, for a notification, a picker or a lens. Those turn `[a](command:b)` into a
 * link and `$(a)` into an icon, and have no escape for it, so an invisible space breaks the syntax up.
 */
export function plain(text: string, length = 300): string {
  return oneLine(text, length).replace(/(?<=[\]$])\(/g, '\u200b(');
}

/** Markdown that shows the text as it is. A bare address would become a link, so its punctuation is escaped too. */
export function literal(text: string): string {
  return text
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t]+/gm, '')
    .replace(/\r?\n/g, '  \n');
}

/** A tooltip or hover: a bold heading, then a paragraph for each text that is there. */
export function card(heading: string, ...paragraphs: (string | false | undefined)[]): vscode.MarkdownString {
  const texts = paragraphs.flatMap((text) => (text ? literal(text) : []));
  return new vscode.MarkdownString([`**${literal(oneLine(heading, 200))}**`, ...texts].join('\n\n'));
}
