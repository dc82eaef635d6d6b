import {
  LOG_LEVEL_META_KEY,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SseError,
  UrlElicitationRequiredError,
  type CallToolResult,
  type Client,
  type CompleteRequestParams,
  type GetPromptResult,
  type McpSubscription,
  type ReadResourceResult,
  type Tool,
} from '@modelcontextprotocol/client';
import type { Catalog } from '../catalog/catalog';
import { errorKindOf, messageOf } from '../errors';
import { Emitter, type Disposable } from '../events';
import type { JsonObject } from '../json';
import { log } from '../log';
import { shorten } from '../text';
import type { ClientContext } from './client';
import { Failure, isShapeError, lostReply, malformedReply, tooLarge } from './failure';
import { describeStatus } from './http/diagnose';
import type { Link } from './link';
import { sendToolCall } from './send-tool-call';
import type { RequestOptions, Session } from './session';

const methodNotFound = -32601;
/** Error messages that Patchbay's transports generate, as opposed to those that a server sends. */
const transportErrors = [tooLarge, lostReply, malformedReply];

/** A session through the SDK's client, which hides the differences between the two protocol eras. */
export class ClientSession implements Session {
  private readonly updated = new Emitter<string>();
  private readonly modern: boolean;
  /**
   * Copies of the tools without their output schemas. Given the schema, the SDK would reject a result that does
   * not match it.
   */
  private withoutOutputSchema = new Map<string, Tool>();
  private ended = false;
  private dropCause: Failure | undefined;

  constructor(
    private readonly client: Client,
    private readonly link: Link,
    private readonly context: ClientContext,
  ) {
    this.modern = client.getProtocolEra() === 'modern';
    client.onclose = () => this.drop(link.closeCause() ?? new Failure('The server closed the connection.'));
    client.onerror = (error) => this.onStreamError(error);
    client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
      this.updated.fire(params.uri),
    );
    if (client.autoOpenedSubscription) this.keepListening(client.autoOpenedSubscription);
  }

  async list({ signal }: RequestOptions = {}): Promise<Catalog> {
    const { client, context } = this;
    const options = { signal, timeout: context.startTimeout, cacheMode: 'refresh' } as const;
    // A failure to list resources or prompts must not make the server's tools unavailable.
    const optional = (error: unknown): undefined => {
      if (error instanceof ProtocolError && error.code === methodNotFound) return;
      if (!this.ended)
        context.events.onNotice(
          `Its resources or prompts could not be listed: ${shorten(messageOf(error), 300)}`,
        );
    };
    const [{ tools }, resources, templates, prompts] = await Promise.all([
      client.listTools(undefined, options).catch((error: unknown) => {
        const failure = this.explain(error, options);
        throw this.ended
          ? failure
          : new Failure(`Its tools could not be listed: ${failure.message}`, failure);
      }),
      client.listResources(undefined, options).catch(optional),
      client.listResourceTemplates(undefined, options).catch(optional),
      client.listPrompts(undefined, options).catch(optional),
    ]);
    this.withoutOutputSchema = new Map(
      tools.flatMap(({ outputSchema, ...tool }) => (outputSchema ? [[tool.name, tool]] : [])),
    );
    return {
      era: this.modern ? 'modern' : 'legacy',
      title: client.getServerVersion()?.title || client.getServerVersion()?.name,
      instructions: client.getInstructions(),
      tools,
      resources: resources?.resources ?? [],
      templates: templates?.resourceTemplates ?? [],
      prompts: prompts?.prompts ?? [],
    };
  }

  async [sendToolCall](
    name: string,
    args: JsonObject,
    { signal, onProgress }: RequestOptions,
  ): Promise<CallToolResult> {
    const params = { name, arguments: args, ...(this.modern && { _meta: { [LOG_LEVEL_META_KEY]: 'info' } }) };
    const options = {
      signal,
      onprogress: onProgress,
      timeout: this.context.callTimeout,
      toolDefinition: this.withoutOutputSchema.get(name),
    };
    try {
      return await this.client.callTool(params, options);
    } catch (error) {
      if (error instanceof UrlElicitationRequiredError) return this.sendUserToPages(error, signal);
      const failure = this.explain(error, options);
      // The server read the call and refused it, which a model can correct like any other error of the tool.
      if (error instanceof ProtocolError && !transportErrors.includes(failure.message) && !this.ended) {
        return { isError: true, content: [{ type: 'text', text: error.message }] };
      }
      throw failure;
    }
  }

  readResource(uri: string, { signal }: RequestOptions): Promise<ReadResourceResult> {
    const options = { signal, timeout: this.context.callTimeout };
    return this.request(this.client.readResource({ uri }, options), options);
  }

  async watchResource(uri: string, onUpdate: () => void): Promise<Disposable> {
    const { client, context } = this;
    if (!client.getServerCapabilities()?.resources?.subscribe) return { dispose: () => undefined };
    const subscription = this.modern ? await client.listen({ resourceSubscriptions: [uri] }) : undefined;
    if (!subscription) await client.subscribeResource({ uri });
    const listener = this.updated.event((changed) => {
      if (changed === uri) onUpdate();
    });
    return {
      dispose() {
        listener.dispose();
        (subscription?.close() ?? client.unsubscribeResource({ uri })).catch((error: unknown) =>
          log.debug(`${context.server}: unsubscribing from a resource failed`, errorKindOf(error)),
        );
      },
    };
  }

  getPrompt(
    name: string,
    args: Record<string, string>,
    { signal }: RequestOptions,
  ): Promise<GetPromptResult> {
    const options = { signal, timeout: this.context.callTimeout };
    return this.request(this.client.getPrompt({ name, arguments: args }, options), options);
  }

  async complete(request: CompleteRequestParams, { signal }: RequestOptions): Promise<string[]> {
    if (!this.client.getServerCapabilities()?.completions) return [];
    const options = { signal, timeout: this.context.startTimeout };
    return (await this.request(this.client.complete(request, options), options)).completion.values;
  }

  async close(): Promise<void> {
    this.ended = true;
    await this.link.end();
    await this.client.close();
  }

  private request<T>(sent: Promise<T>, options: { signal?: AbortSignal; timeout: number }): Promise<T> {
    return sent.catch((error: unknown) => {
      throw this.explain(error, options);
    });
  }

  private explain(error: unknown, { signal, timeout }: { signal?: AbortSignal; timeout: number }): Failure {
    // The SDK reports a cancelled request as one that timed out.
    if (signal?.aborted) return new Failure('Cancelled.');
    const fault = this.link.explain(error);
    if (fault) {
      this.drop(fault);
      return fault;
    }
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return new Failure(
        `It did not answer within ${timeout / 1000} s. If it needs longer, raise the entry's "timeout".`,
      );
    }
    if (this.ended) return new Failure(this.dropCause?.message ?? 'It was stopped before it answered.');
    if (isShapeError(error) || (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult))
      return new Failure(malformedReply);
    const message = describeStatus(error) ?? messageOf(error);
    return new Failure(transportErrors.find((known) => message.endsWith(known)) ?? shorten(message, 1000));
  }

  private async sendUserToPages(
    { elicitations }: UrlElicitationRequiredError,
    signal?: AbortSignal,
  ): Promise<CallToolResult> {
    const { user, server } = this.context;
    for (const request of elicitations) {
      await user.elicit?.(server, request, signal ?? new AbortController().signal);
      signal?.throwIfAborted();
    }
    const steps = elicitations.map(({ message }) => message).join(' ');
    const text = `The user must first finish a step in the browser: ${steps} Call the tool again when that is done.`;
    return { isError: true, content: [{ type: 'text', text }] };
  }

  private onStreamError(error: Error): void {
    if (this.ended) return;
    if (this.context.isTracing()) this.context.log.append('patchbay', error.message);
    if (isShapeError(error)) this.context.events.onNotice('It sent a malformed message, which was dropped.');
    // An SSE stream that reconnected by itself would belong to a session that was never initialised.
    if (error instanceof SseError)
      this.drop(new Failure('The server closed the connection.', { field: ['url'] }));
    else if (error.message.startsWith('Maximum reconnection attempts') && !this.modern) {
      this.request(this.client.ping(), { timeout: this.context.startTimeout }).catch((error: unknown) =>
        log.debug(`${this.context.server}: the ping after a lost event stream failed`, errorKindOf(error)),
      );
    }
  }

  /**
   * Reopens the notification stream when the other side closes it, as proxies do with idle streams. This keeps
   * change notifications coming, and detects a server that is gone.
   */
  private keepListening(subscription: McpSubscription): void {
    const reopen = (): void => {
      if (this.ended) return;
      this.request(this.client.listen(subscription.honoredFilter), {
        timeout: this.context.startTimeout,
      }).then(
        (next) => {
          this.keepListening(next);
          this.context.events.onListChange();
        },
        (error: unknown) =>
          log.debug(`${this.context.server}: subscribing to changes again failed`, errorKindOf(error)),
      );
    };
    void subscription.closed.then((cause) => cause === 'remote' && setTimeout(reopen, 2000).unref());
  }

  private drop(failure: Failure): void {
    if (this.ended) return;
    this.ended = true;
    this.dropCause = failure;
    this.context.events.onDrop(failure);
  }
}
