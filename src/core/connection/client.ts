import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  Client,
  isSpecType,
  type ListRootsResult,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import type { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { appMimeType, appsExtension } from '../catalog/apps';
import type { ListKind } from '../catalog/catalog';
import { clientName } from '../config/entries/names';
import { oneLine } from '../text';
import { Failure } from './failure';
import type { ServerLog } from './log';
import type { ServerQuestions } from './server-questions';
import type { SessionEvents } from './session';
import type { Answerer } from './tasks/modern';

/** What a session needs to know of its server and its host. */
export interface ClientContext {
  server: string;
  version: string;
  roots: readonly string[];
  user: ServerQuestions;
  log: ServerLog;
  events: SessionEvents;
  isTracing(): boolean;
  startTimeout: number;
  callTimeout: number;
}

function rootsOf({ roots }: ClientContext): ListRootsResult {
  // A path in a container must not get a drive on Windows.
  const uriOf = (folder: string): string => pathToFileURL(folder, { windows: !folder.startsWith('/') }).href;
  return { roots: roots.map((folder) => ({ uri: uriOf(folder), name: basename(folder) })) };
}

/** Answers the same questions where they come as part of a task's state. */
export function answererFor(context: ClientContext): Answerer {
  const { server, user } = context;
  return async (request, signal) => {
    const { method } = request;
    if (method === 'roots/list') return rootsOf(context);
    if (user.elicit && isSpecType.ElicitRequest(request)) return user.elicit(server, request.params, signal);
    if (user.sample && isSpecType.CreateMessageRequest(request))
      return user.sample(server, request.params, signal);
    throw new Failure(`Its task needs an answer to "${oneLine(method, 80)}", which cannot be given here.`);
  };
}

/** An SDK client that answers what a server may ask: roots, questions for the user, and sampling. */
export function createClient(
  context: ClientContext,
  versionNegotiation: VersionNegotiationOptions,
  tasks: TasksClientExtension,
): Client {
  const { server, user, log, events } = context;
  const elicit = user.elicit?.bind(user);
  const sample = user.sample?.bind(user);
  const relist = (...kinds: ListKind[]): { autoRefresh: false; debounceMs: 0; onChanged: () => void } => ({
    autoRefresh: false,
    debounceMs: 0,
    onChanged: () => events.onListChange(kinds),
  });
  const listChanged = {
    tools: relist('tools'),
    prompts: relist('prompts'),
    resources: relist('resources', 'templates'),
  };
  const client = new Client(
    { name: clientName, title: 'MCP Patchbay', version: context.version },
    {
      capabilities: {
        roots: {},
        ...(elicit && { elicitation: { form: {}, url: {} } }),
        ...(sample && { sampling: {} }),
        // Some servers list their Apps only to a client that says so.
        extensions: { [appsExtension]: { mimeTypes: [appMimeType] } },
      },
      extensions: [tasks],
      versionNegotiation,
      listChanged,
      logger: { warn: (...parts) => log.append('patchbay', parts.join(' ')) },
    },
  );

  // The SDK listens only where a server has declared that its lists change.
  for (const list of ['tools', 'prompts', 'resources'] as const)
    client.setNotificationHandler(`notifications/${list}/list_changed`, listChanged[list].onChanged);
  client.setRequestHandler('roots/list', () => rootsOf(context));
  if (elicit)
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      elicit(server, params, mcpReq.signal),
    );
  if (sample)
    client.setRequestHandler('sampling/createMessage', ({ params }, { mcpReq }) =>
      sample(server, params, mcpReq.signal),
    );
  client.setNotificationHandler('notifications/message', ({ params: { level, logger, data } }) => {
    const text = typeof data === 'string' ? data : JSON.stringify(data ?? null);
    log.append('server', `${level}${logger === undefined ? '' : ` ${logger}`}: ${text}`);
  });
  return client;
}
