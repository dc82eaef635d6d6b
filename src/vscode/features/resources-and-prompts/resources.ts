import * as vscode from 'vscode';
import type { Session } from '../../../core/connection/session';
import { coalesce, type Disposable } from '../../../core/events';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { answered, withCancel } from '../../ui/cancellation';
import { ResourceNode } from '../../ui/commands/targets';
import { isShown } from '../../ui/files/documents';
import { putContents } from '../../ui/files/resource-documents';
import { askArguments } from '../../ui/pickers/ask-arguments';
import { plain } from '../../ui/plain';

const maxDocuments = 10;

async function readWithProgress(
  server: Server,
  uri: string,
  { bay, documents }: Workbench,
): Promise<vscode.Uri[]> {
  const { contents } = await withCancel(`Reading ${uri}`, (signal) =>
    bay.reader.readResource(server, uri, { caller: 'user', signal }),
  );
  if (contents.length === 0) throw new Error(`${server.id} has nothing at ${uri}.`);
  return putContents(server, contents.slice(0, maxDocuments), documents);
}

/** Reads the resource again whenever its server says that it changed, also after a restart. It starts no server. */
function follow(server: Server, uri: string, document: vscode.Uri, workbench: Workbench): vscode.Disposable {
  const { bay, documents } = workbench;
  const reread = coalesce(200, () => {
    if (!isShown(document)) return;
    void bay.reader
      .rereadResource(server, uri)
      .then((result) => result && putContents(server, result.contents.slice(0, maxDocuments), documents));
  });
  let watched: { session: Session; subscription: Promise<Disposable | undefined> } | undefined;
  const subscribe = (): void => {
    const { state } = server.connection;
    if (state.kind !== 'connected' || state.session === watched?.session) return;
    if (watched) reread();
    watched = { session: state.session, subscription: bay.reader.watchResource(server, uri, reread) };
  };
  subscribe();
  const unsubscribe = new vscode.Disposable(() =>
    watched?.subscription.then((subscription) => subscription?.dispose()),
  );
  return vscode.Disposable.from(reread, unsubscribe, bay.servers.onDidChange(subscribe));
}

export async function showResource(server: Server, uri: string, workbench: Workbench): Promise<void> {
  const opened = await readWithProgress(server, uri, workbench);
  for (const document of opened)
    await vscode.commands.executeCommand('vscode.open', document, { preview: opened.length === 1 });
  const [first] = opened;
  if (first) workbench.documents.keepUpdated(first, () => follow(server, uri, first, workbench));
}

async function pickResource(target: unknown, { bay }: Workbench): Promise<{ server: Server; uri: string }> {
  const items = bay.servers.all
    .filter(({ block }) => !block)
    .flatMap((server) =>
      [...(server.catalog?.resources ?? []), ...(server.catalog?.templates ?? [])].map(
        (resource) => new ResourceNode(server, resource),
      ),
    )
    .map((node) => ({
      label: plain(node.resource.name),
      description: plain(`${node.server.id} · ${node.address}`),
      node,
    }));
  const options = { placeHolder: 'Pick a resource', matchOnDescription: true };
  const { server, resource, address } =
    target instanceof ResourceNode
      ? target
      : (await answered(vscode.window.showQuickPick(items, options))).node;
  if ('uri' in resource) return { server, uri: address };

  const { UriTemplate } = await import('@modelcontextprotocol/client');
  const template = new UriTemplate(address);
  const inQuery =
    address
      .match(/\{[?&][^}]*\}/g)
      ?.join()
      .split(/[{}?&*,]/) ?? [];
  const wanted = template.variableNames.map((name) => ({ name, required: !inQuery.includes(name) }));
  const values = await askArguments(
    { title: resource.name, server, ref: { type: 'ref/resource', uri: address }, wanted },
    bay,
  );
  return { server, uri: template.expand(values) };
}

export async function openResource(target: unknown, workbench: Workbench): Promise<void> {
  const { server, uri } = await pickResource(target, workbench);
  await showResource(server, uri, workbench);
}

export async function attachResource(target: unknown, workbench: Workbench): Promise<void> {
  const { server, uri } = await pickResource(target, workbench);
  const attachFiles = await readWithProgress(server, uri, workbench);
  await vscode.commands.executeCommand('workbench.action.chat.open', { attachFiles });
}
