import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import {
  destinationOf,
  draftFailure,
  importLocations,
  importServers,
  isInside,
  maskEntry,
  messageOf,
  readText,
  sourceFor,
  type Draft,
  type ImportLocation,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { addDrafts } from './add-drafts';
import { definitionsOf } from './write-servers';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'dialogs' | 'files' | 'host' | 'permissions' | 'sandboxes' | 'servers' | 'values'
>;

const title = 'Import Servers';

async function pickFile(locations: ImportLocation[]): Promise<string> {
  const items = [
    ...locations.map(({ client, path }) => ({ label: client, description: plain(path), path })),
    { label: '$(folder-opened) Another File…', path: undefined },
  ];
  const placeHolder =
    locations.length > 0
      ? 'Pick the client to import from'
      : 'No file of VS Code, Copilot, Cursor, Claude Desktop or Windsurf was found';
  const { path } = await answered(showPick(items, { title, placeHolder }));
  return (
    path ??
    (await answered(vscode.window.showOpenDialog({ title, openLabel: 'Import' }).then((uris) => uris?.[0])))
      .fsPath
  );
}

export async function importFromClient(services: Needs): Promise<void> {
  const { config, host, servers } = services;
  const { folders } = config.current.workspace;
  const locations = importLocations({ folders, home: host.home, env: host.env, platform: process.platform });
  const path = await pickFile(locations.filter((location) => existsSync(location.path)));
  const { drafts, faults } = await readText(path).then(
    (text) => importServers(text, path),
    (error: unknown) => draftFailure(messageOf(error)),
  );
  if (drafts.length === 0) throw new Error(`Nothing can be imported from ${path}. ${faults.join(' ')}`);
  if (faults.length > 0) tell(`Left out: ${faults.join(' ')}`);

  const itemOf = (draft: Draft): vscode.QuickPickItem & { draft: Draft } => {
    const { name, value, notes } = draft;
    const entry = definitionsOf(new Map([[name, value]]), sourceFor('user', host.home, host))[0]?.entry;
    const isKnown = servers.find(name) !== undefined;
    const detail = plain(
      [...(isKnown ? ['You have a server of this name already.'] : []), ...notes].join(' '),
    );
    return {
      label: plain(name),
      description: entry && plain(destinationOf(maskEntry(entry))),
      detail,
      picked: !isKnown,
      draft,
    };
  };
  const options = {
    title,
    placeHolder: 'Pick the servers to import',
    canPickMany: true,
  } as const;
  const picked = (await answered(showPick(drafts.map(itemOf), options))).map(({ draft }) => draft);
  const isUsersOwn =
    locations.some((location) => location.path === path) && !folders.some((folder) => isInside(folder, path));
  if (picked.length > 0) await addDrafts(picked, services, { isUnseen: !isUsersOwn });
}
