import * as vscode from 'vscode';

/** Opens an http or https address. Any other scheme could start a program or run a command. */
export async function openWebPage(url: string): Promise<boolean> {
  if (!/^https?:\/\//i.test(url)) return false;
  // A `Uri` decodes the query and encodes it differently, which breaks an OAuth address. This command takes text.
  await vscode.commands.executeCommand('vscode.open', url);
  return true;
}
