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
import type { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import type { Catalog } from '../catalog/catalog';
import { errorKindOf, messageOf } from '../errors';
import type { Disposable } from '../events';
import type { JsonObject } from '../json';
import { log } from '../log';
import { shorten } from '../text';
import { answererFor, type ClientContext } from './client';
import { Failure, isShapeError, lostReply, malformedReply, tooLarge } from './failure';
import { describeStatus } from './http/diagnose';
import type { Link } from './link';
import { sendToolCall } from './send-tool-call';
import type { Completion, RequestOptions, Session } from './session';
import { Subscriptions } from './subscriptions';
import type { TaskOptions } from './tasks/follow';
import { runLegacyTask } from './tasks/legacy';
import { followModernTask } from './tasks/modern';
import type { WatchedTransport } from './watched-transport';

export interface Connected {
  client: Client;
  tasks: TasksClientExtension;
  transport: WatchedTransport;
}

const methodNotFound = -32601;
/** Error messages that Patchbay's transports generate, as opposed to those that a server sends. */
const transportErrors = [tooLarge, lostReply, malformedReply];

/** Never `undelivered`, even where a later request about the task was: the call itself has arrived. */
class TaskFailure extends Failure {}

function tooSlow(timeout: number): string {
  return `It did not answer within ${timeout / 1000} s. If it needs longer, raise the entry's "timeout".`;
}

/** A session through the SDK's client, which hides the differences between the two protocol eras. */
export class ClientSession implements Session {
  private readonly client: Client;
  private readonly subscriptions: Subscriptions;
  private readonly modern: boolean;
  /**
   * Copies of the tools without their output schemas. Given the schema, the SDK would reject a result that does
   * not match it.
   */
  private withoutOutputSchema = new Map<string, Tool>();
  private needingTasks = new Set<string>();
  private readonly ending = new AbortController();
  private dropCause: Failure | undefined;

  constructor(
    private readonly connected: Connected,
    private readonly link: Link,
    private readonly context: ClientContext,
  ) {
    const client = (this.client = connected.client);
    this.subscriptions = new Subscriptions(client, context.server);
    this.modern = client.getProtocolEra() === 'modern';
    client.onclose = () => this.drop(link.closeCause() ?? new Failure('The server closed the connection.'));
    client.onerror = (error) => this.onStreamError(error);
    if (client.autoOpenedSubscription) this.keepListening(client.autoOpenedSubscription);
  }

  private get ended(): boolean {
    return this.ending.signal.aborted;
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
    this.needingTasks = new Set(
      tools.flatMap(({ name, execution }) => (execution?.taskSupport === 'required' ? name : [])),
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
    { signal, onProgress, meta }: RequestOptions,
  ): Promise<CallToolResult> {
    const _meta = this.modern ? { ...meta, [LOG_LEVEL_META_KEY]: 'info' } : meta;
    const params = { name, arguments: args, ...(_meta && { _meta }) };
    const options = {
      signal,
      onprogress: onProgress,
      timeout: this.context.callTimeout,
      toolDefinition: this.withoutOutputSchema.get(name),
    };
    try {
      const { client, tasks, transport } = this.connected;
      if (!this.modern && !this.needingTasks.has(name)) return await client.callTool(params, options);
      if (!this.modern)
        return await this.asTask(
          (task) => runLegacyTask(client, transport, params, task),
          signal,
          onProgress,
        );
      const outcome = await tasks.callTool(params, options);
      if (outcome.kind === 'result') return outcome.result;
      const answer = answererFor(this.context);
      return await this.asTask(
        (task) => followModernTask(tasks, outcome.task, answer, task),
        signal,
        onProgress,
      );
    } catch (error) {
      if (error instanceof TaskFailure) throw error;
      if (error instanceof UrlElicitationRequiredError) return this.sendUserToPages(error, signal);
      const failure = this.explain(error, options);
      // The server read the call and refused it, which a model can correct like any other error of the tool.
      if (error instanceof ProtocolError && !transportErrors.includes(failure.message) && !this.ended) {
        return { isError: true, content: [{ type: 'text', text: error.message }] };
      }
      throw failure;
    }
  }

  readResource(uri: string, { signal, onProgress, meta }: RequestOptions): Promise<ReadResourceResult> {
    const options = { signal, onprogress: onProgress, timeout: this.context.callTimeout };
    return this.request(this.client.readResource({ uri, ...(meta && { _meta: meta }) }, options), options);
  }

  watchResource(uri: string, onUpdate: () => void): Promise<Disposable> {
    return this.subscriptions.watch(uri, onUpdate);
  }

  getPrompt(
    name: string,
    args: Record<string, string>,
    { signal, onProgress, meta }: RequestOptions,
  ): Promise<GetPromptResult> {
    const params = { name, arguments: args, ...(meta && { _meta: meta }) };
    const options = { signal, onprogress: onProgress, timeout: this.context.callTimeout };
    return this.request(this.client.getPrompt(params, options), options);
  }

  async complete(request: CompleteRequestParams, { signal }: RequestOptions): Promise<Completion> {
    if (!this.client.getServerCapabilities()?.completions) return { values: [] };
    const options = { signal, timeout: this.context.startTimeout };
    return (await this.request(this.client.complete(request, options), options)).completion;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await this.link.end();
    await this.client.close();
  }

  /** The time limit of a call is for the whole of its task. */
  private async asTask(
    run: (options: TaskOptions) => Promise<CallToolResult>,
    signal: AbortSignal | undefined,
    onProgress: RequestOptions['onProgress'],
  ): Promise<CallToolResult> {
    const timeout = this.context.callTimeout;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), timeout).unref();
    const signals = [late.signal, this.ending.signal, ...(signal ? [signal] : [])];
    try {
      return await run({ signal: AbortSignal.any(signals), timeout, onProgress });
    } catch (error) {
      if (late.signal.aborted) throw new TaskFailure(tooSlow(timeout));
      if (error instanceof ProtocolError && !this.ended) throw error;
      throw new TaskFailure(this.explain(error, { signal, timeout }).message);
    } finally {
      clearTimeout(timer);
    }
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
      if (!fault.keepsSession) this.drop(fault);
      return fault;
    }
    if (this.ended) return new Failure(this.dropCause?.message ?? 'It was stopped before it answered.');
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
      return new Failure(tooSlow(timeout));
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
    this.ending.abort();
    this.dropCause = failure;
    this.context.events.onDrop(failure);
  }
}
