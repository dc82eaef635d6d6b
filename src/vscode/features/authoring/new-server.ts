import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import which from 'which';
import { scaffoldServer, sourceFor } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { byUser } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { showPick } from '../../ui/pickers/show-pick';
import { askServerName } from './add-server';
import { installAndStart } from './install-dependencies';
import { confirmReplacing, definitionsOf, writeServers } from './write-servers';

type Needs = Pick<Services, 'approvals' | 'config' | 'dialogs' | 'files' | 'host' | 'servers'>;

const title = 'New Server';
const languages = [
  { label: 'TypeScript', description: 'Needs Node.js and npm', language: 'typescript' },
  { label: 'Python', description: 'Needs uv, or Python 3.11 or later', language: 'python' },
] as const;

export async function newServer(services: Needs): Promise<void> {
  const { files } = services;
  const [only, another] = vscode.workspace.workspaceFolders ?? [];
  if (!only) throw new Error('A new server is written into the workspace. Open a folder first.');
  const folder = another ? await answered(vscode.window.showWorkspaceFolderPick()) : only;
  const root = folder.uri.fsPath;
  const { language } = await answered(showPick(languages, { title, placeHolder: 'Pick a language' }));
  const name = await askServerName(title, 'notes', (typed) => {
    if (!/^[A-Za-z][\w-]*$/.test(typed)) return 'Use letters, digits, "-" and "_", and start with a letter.';
    if (services.servers.find(typed)) return `There is a server "${typed}" already.`;
    return existsSync(join(root, 'servers', typed)) ? `servers/${typed} exists already.` : undefined;
  });

  const hasUv = (await which('uv', { nothrow: true })) !== null;
  const scaffold = scaffoldServer(language, name, `servers/${name}`, process.platform, hasUv);
  const source = sourceFor('project', root, services.host);
  const entries = new Map([[name, scaffold.entry]]);
  await files.requireSaved(source.path);
  await confirmReplacing(entries, source, services);
  for (const [file, text] of Object.entries(scaffold.files)) {
    await mkdir(dirname(join(root, file)), { recursive: true });
    await writeFile(join(root, file), text, { flag: 'wx' });
  }
  for (const definition of definitionsOf(entries, source)) {
    await services.approvals.approveAhead(definition, byUser);
    await services.servers.setWatchGlob(definition, scaffold.watchGlob, byUser);
  }
  await vscode.commands.executeCommand('patchbay.servers.focus');
  await writeServers(entries, source, services);
  await files.show(join(root, scaffold.main), undefined, { preserveFocus: true });
  tell(
    `${name} is in servers/${name}, with saved calls as its tests. It restarts whenever you save its code.`,
    {
      'Install Dependencies and Start': () =>
        installAndStart(
          services.servers.get(name),
          { folder: join(root, 'servers', name), steps: scaffold.setup },
          services,
        ),
    },
  );
}
