import { ProtocolError, type Client, type RequestOptions } from '@modelcontextprotocol/client';
import type { ListItem, ListKind } from '../catalog/catalog';
import { messageOf } from '../errors';
import { count, shorten } from '../text';
import type { ClientContext } from './client';
import { Failure } from './failure';
import { readPages, type Page } from './pages';
import { rejoin } from './repair/held-back';

type Params = { cursor: string } | undefined;

const methodNotFound = -32601;
/** A server need not answer for a list that it did not declare. */
const guessMilliseconds = 3000;

const capabilityOf = {
  tools: 'tools',
  resources: 'resources',
  templates: 'resources',
  prompts: 'prompts',
} as const;
const nouns = { tools: 'tool', resources: 'resource', templates: 'resource template', prompts: 'prompt' };

/** The SDK's own methods give nothing for a list that was not declared. */
const fetchers: {
  [Kind in ListKind]: (
    client: Client,
    params: Params,
    options: RequestOptions,
  ) => Promise<Page<ListItem<Kind>>>;
} = {
  async tools(client, params, options) {
    // `listTools` also leaves out the tools whose `x-mcp-header` is invalid, as the specification demands.
    const { tools, nextCursor } = rejoin(
      await (client.getServerCapabilities()?.tools
        ? client.listTools(params, { ...options, cacheMode: 'bypass' })
        : client.request({ method: 'tools/list', params }, options)),
    );
    return { items: tools, nextCursor };
  },
  async resources(client, params, options) {
    const page = rejoin(await client.request({ method: 'resources/list', params }, options));
    return { items: page.resources, nextCursor: page.nextCursor };
  },
  async templates(client, params, options) {
    const page = rejoin(await client.request({ method: 'resources/templates/list', params }, options));
    return { items: page.resourceTemplates, nextCursor: page.nextCursor };
  },
  async prompts(client, params, options) {
    const page = rejoin(await client.request({ method: 'prompts/list', params }, options));
    return { items: page.prompts, nextCursor: page.nextCursor };
  },
};

export interface ListParts {
  client: Client;
  context: ClientContext;
  isEnded(): boolean;
  explain(error: unknown, options: RequestOptions & { timeout: number }): Promise<Failure>;
}

/** Reads a server's lists. */
export class Lists {
  constructor(private readonly parts: ListParts) {}

  async read<Kind extends ListKind>(kind: Kind, signal: AbortSignal | undefined): Promise<ListItem<Kind>[]> {
    const { client, context } = this.parts;
    const declared = client.getServerCapabilities() ?? {};
    const isDeclared = declared[capabilityOf[kind]] !== undefined;
    const declaresAny = Boolean(declared.tools ?? declared.resources ?? declared.prompts);
    // Some servers forget to declare what they offer. Some exit at a method that they do not know, so they are
    // asked only for their tools if they have declared anything.
    if (!isDeclared && kind !== 'tools' && declaresAny) return [];
    const timeout = isDeclared ? context.startTimeout : Math.min(guessMilliseconds, context.startTimeout);
    const options = { signal, timeout };
    const noun = nouns[kind];
    const reportNoTools = (finding: string): void => {
      if (kind !== 'tools') return;
      const text = `It offers no tools: it ${isDeclared ? 'declared them, but' : 'declared none, and'} ${finding}`;
      // A server that has resources or prompts may well have nothing else.
      if (declared.resources ?? declared.prompts) context.log.append('patchbay', text);
      else context.events.onNotice(`${text} Check its arguments and its log.`);
    };
    try {
      const { items, limit } = await readPages<ListItem<Kind>>(
        (cursor) => fetchers[kind](client, cursor === undefined ? undefined : { cursor }, options),
        context.startTimeout,
      );
      if (limit !== undefined)
        context.events.onNotice(
          `Its list of ${noun}s goes on past the limit of ${limit}, so only the first ${count(items.length, noun)} are known.`,
        );
      else if (items.length === 0) reportNoTools('its list is empty.');
      return items;
    } catch (error) {
      const failure = await this.parts.explain(error, options);
      if (this.parts.isEnded() || signal?.aborted) throw failure;
      const isAbsent = !isDeclared || (error instanceof ProtocolError && error.code === methodNotFound);
      const cause = `Its ${noun}s could not be listed: ${shorten(failure.message, 500)}`;
      if (isAbsent)
        reportNoTools(
          error instanceof ProtocolError ? `answered "${shorten(messageOf(error), 100)}".` : 'gave no list.',
        );
      else if (kind === 'tools') throw new Failure(cause, failure);
      else context.events.onNotice(cause);
      return [];
    }
  }
}
