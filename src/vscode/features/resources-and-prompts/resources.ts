import * as vscode from 'vscode';
import { coalesce, count, readUriTemplate, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { answered, withCancel } from '../../ui/cancellation';
import { ResourceTarget } from '../../ui/commands/targets';
import { isShown } from '../../ui/files/documents';
import { tell } from '../../ui/notifications';
import { askArguments } from '../../ui/pickers/ask-arguments';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { putContent, putContents, type Content } from './resource-documents';

type Needs = Pick<Services, 'documents' | 'resources' | 'servers'>;

/** So many of a resource's contents open at once. The user picks from the rest. */
const maxDocuments = 10;

async function readWithProgress(
  server: ServerSnapshot,
  uri: string,
  { resources }: Needs,
): Promise<Content[]> {
  const { contents } = await withCancel(`Reading ${uri}`, (signal) =>
    resources.read(server.key, uri, { caller: 'user', signal }),
  );
  if (contents.length === 0) throw new Error(`${server.id} has nothing at ${uri}.`);
  return contents;
}

/** Hands the first contents to `take` as documents, and offers the others. */
async function takeContents(
  { server, uri, verb }: { server: ServerSnapshot; uri: string; verb: 'Open' | 'Attach' },
  services: Needs,
  take: (documents: vscode.Uri[]) => Promise<unknown>,
): Promise<vscode.Uri[]> {
  const contents = await readWithProgress(server, uri, services);
  const first = putContents(server, contents.slice(0, maxDocuments), services.documents);
  await take(first);
  const pickOthers = async (): Promise<void> => {
    const items = contents.slice(maxDocuments).map((content, place) => {
      const index = maxDocuments + place;
      return { label: plain(content.uri), description: `${index + 1} of ${contents.length}`, content, index };
    });
    const options = { placeHolder: `Pick the contents to ${verb.toLowerCase()}`, canPickMany: true } as const;
    const picked = await answered(showPick(items, options));
    // Only so many documents are held that no tab shows, so each is taken before the next is made.
    for (const { content, index } of picked)
      await take([putContent(server, content, index, services.documents)]);
  };
  if (contents.length > maxDocuments)
    tell(
      `${uri} has ${count(contents.length, 'content')}. The first ${maxDocuments} were ${verb.toLowerCase()}ed.`,
      { [`${verb} Others…`]: pickOthers },
    );
  return first;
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
  let isAlone = true;
  const [first] = await takeContents({ server, uri, verb: 'Open' }, services, async (documents) => {
    isAlone &&= documents.length === 1;
    for (const document of documents)
      await vscode.commands.executeCommand('vscode.open', document, { preview: isAlone });
  });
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
    target instanceof ResourceTarget ? target : (await answered(showPick(items, options))).node;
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
  await takeContents({ server, uri, verb: 'Attach' }, services, async (attachFiles) =>
    vscode.commands.executeCommand('workbench.action.chat.open', { attachFiles }),
  );
}
