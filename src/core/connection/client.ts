import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client, type VersionNegotiationOptions } from '@modelcontextprotocol/client';
import type { ServerLog } from './log';
import type { ServerQuestions } from './server-questions';
import type { SessionEvents } from './session';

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

const maxPages = 10_000;

/** An SDK client that answers what a server may ask: roots, questions for the user, and sampling. */
export function createClient(context: ClientContext, versionNegotiation: VersionNegotiationOptions): Client {
  const { server, user, log, events } = context;
  const elicit = user.elicit?.bind(user);
  const sample = user.sample?.bind(user);
  const onListChange = { autoRefresh: false, debounceMs: 50, onChanged: () => events.onListChange() };
  const client = new Client(
    { name: 'mcp-patchbay', title: 'MCP Patchbay', version: context.version },
    {
      capabilities: {
        roots: {},
        ...(elicit && { elicitation: { form: {}, url: {} } }),
        ...(sample && { sampling: {} }),
      },
      versionNegotiation,
      listMaxPages: maxPages,
      listChanged: { tools: onListChange, prompts: onListChange, resources: onListChange },
      logger: { warn: (...parts) => log.append('patchbay', parts.join(' ')) },
    },
  );

  client.setRequestHandler('roots/list', () => ({
    roots: context.roots.map((folder) => ({ uri: pathToFileURL(folder).href, name: basename(folder) })),
  }));
  if (elicit)
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      elicit(server, params, mcpReq.signal),
    );
  if (sample)
    client.setRequestHandler('sampling/createMessage', ({ params }, { mcpReq }) =>
      sample(server, params, mcpReq.signal),
    );
  client.setNotificationHandler('notifications/message', ({ params: { level, logger, data } }) => {
    const text = typeof data === 'string' ? data : JSON.stringify(data);
    log.append('server', `${level}${logger === undefined ? '' : ` ${logger}`}: ${text}`);
  });
  return client;
}
