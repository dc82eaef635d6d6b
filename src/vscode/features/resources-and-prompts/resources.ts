import * as vscode from 'vscode';
import { coalesce, readUriTemplate, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { answered, withCancel } from '../../ui/cancellation';
import { ResourceTarget } from '../../ui/commands/targets';
import { isShown } from '../../ui/files/documents';
import { askArguments } from '../../ui/pickers/ask-arguments';
import { plain } from '../../ui/plain-text';
import { putContents } from './resource-documents';

type Needs = Pick<Services, 'documents' | 'resources' | 'servers'>;

const maxDocuments = 10;

async function readWithProgress(
  server: ServerSnapshot,
  uri: string,
  { documents, resources }: Needs,
): Promise<vscode.Uri[]> {
  const { contents } = await withCancel(`Reading ${uri}`, (signal) =>
    resources.read(server.key, uri, { caller: 'user', signal }),
  );
  if (contents.length === 0) throw new Error(`${server.id} has nothing at ${uri}.`);
  return putContents(server, contents.slice(0, maxDocuments), documents);
}

/** Reads the resource again whenever its server says that it changed, also after a restart. It starts no server. */
function follow(
  server: ServerSnapshot,
  uri: string,
  document: vscode.Uri,
  { documents, resources }: Needs,
): vscode.Disposable {
  const reread = coalesce(200, () => {
    if (!isShown(document)) return;
    void resources
      .reread(server.key, uri)
      .then((result) => result && putContents(server, result.contents.slice(0, maxDocuments), documents));
  });
  return vscode.Disposable.from(reread, resources.watch(server.key, uri, reread));
}

export async function showResource(server: ServerSnapshot, uri: string, services: Needs): Promise<void> {
  const opened = await readWithProgress(server, uri, services);
  for (const document of opened)
    await vscode.commands.executeCommand('vscode.open', document, { preview: opened.length === 1 });
  const [first] = opened;
  if (first) services.documents.keepUpdated(first, () => follow(server, uri, first, services));
}

async function pickResource(
  target: unknown,
  services: Needs,
): Promise<{ server: ServerSnapshot; uri: string }> {
  const items = services.servers.all
    .filter(({ block }) => !block)
    .flatMap((server) =>
      [...(server.catalog?.resources ?? []), ...(server.catalog?.templates ?? [])].map(
        (resource) => new ResourceTarget(server, resource),
      ),
    )
    .map((node) => ({
      label: plain(node.resource.name),
      description: plain(`${node.server.id} · ${node.address}`),
      node,
    }));
  const options = { placeHolder: 'Pick a resource', matchOnDescription: true };
  const { server, resource, address } =
    target instanceof ResourceTarget
      ? target
      : (await answered(vscode.window.showQuickPick(items, options))).node;
  if ('uri' in resource) return { server, uri: address };

  const template = await readUriTemplate(address);
  const values = await askArguments(
    { title: resource.name, server, ref: { type: 'ref/resource', uri: address }, wanted: template.variables },
    services,
  );
  return { server, uri: template.expand(values) };
}

export async function openResource(target: unknown, services: Needs): Promise<void> {
  const { server, uri } = await pickResource(target, services);
  await showResource(server, uri, services);
}

export async function attachResource(target: unknown, services: Needs): Promise<void> {
  const { server, uri } = await pickResource(target, services);
  const attachFiles = await readWithProgress(server, uri, services);
  await vscode.commands.executeCommand('workbench.action.chat.open', { attachFiles });
}
