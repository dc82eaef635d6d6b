import type { ReadResourceResult, Resource, ResourceTemplateType } from '@modelcontextprotocol/server';
import { CallError, type CallOrigin } from '../calls/call';
import type { Disposable } from '../events';
import { repairImage } from '../llm/images';
import { readyServers, serverLabelOf } from '../llm/roster';
import { logged } from '../log';
import { oneLine } from '../text';
import type { Needs } from './needs';
import { isAppOf, type OpenApps } from './open-apps';
import type { Target, Uris } from './uris';

const maxSubscriptions = 1000;

type Contents = ReadResourceResult['contents'][number];

/** An image that no model takes stays as it is, since the client may want it for an App or a file. */
function withTrueType(resource: Contents): Contents {
  const block = repairImage({ type: 'resource', resource });
  return block.type === 'resource' ? block.resource : resource;
}

/** The resources of one client of the gateway. */
export class GatewayResources {
  private readonly subscriptions = new Map<string, Promise<Disposable>>();

  constructor(
    private readonly patchbay: Needs,
    private readonly uris: Uris,
    private readonly apps: OpenApps,
  ) {}

  /** A resource's name can be private, so a server that is under an ask rule lists none. */
  get resources(): Resource[] {
    const outward = this.uris.outward();
    return readyServers(this.patchbay)
      .filter((server) => this.patchbay.permissions.decideServer(server).verdict === 'allow')
      .flatMap(
        (server) =>
          server.catalog?.resources.map((item) => ({ ...item, uri: outward(server, item.uri) })) ?? [],
      );
  }

  get templates(): ResourceTemplateType[] {
    const outward = this.uris.outward();
    return readyServers(this.patchbay).flatMap(
      (server) =>
        server.catalog?.templates.map((item) => ({
          ...item,
          uriTemplate: outward(server, item.uriTemplate),
        })) ?? [],
    );
  }

  /** Throws where the URI names no server, or several. */
  targetOf(given: string): Target {
    const targets = this.uris.targetsOf(given);
    const { onlyServer } = this.apps;
    // An App asks for its own files by its server's URIs, which need be on no list.
    const ofApp = onlyServer && (targets.length === 0 || targets.some(({ server }) => server === onlyServer));
    const [target, another] = targets;
    if (target && !another) return target;
    if (ofApp) return { server: onlyServer, uri: given };
    const name = `"${oneLine(given, 200)}"`;
    if (!target) throw new CallError('unknown', `No server has the resource ${name}.`);
    const outward = this.uris.outward();
    const forms = targets.map(
      ({ server }) => `${oneLine(outward(server, given), 300)} for ${serverLabelOf(server)}`,
    );
    throw new CallError(
      'unknown',
      `Several servers have the resource ${name}. Ask for ${forms.join(', or ')}.`,
    );
  }

  async read(given: string, origin: CallOrigin): Promise<ReadResourceResult> {
    const { server, uri } = this.targetOf(given);
    const isApp = isAppOf(server, uri);
    const doubt = isApp ? undefined : this.apps.doubtAbout(server);
    const result = await this.patchbay.resources.read(server.key, uri, { ...origin, doubt });
    if (isApp) this.apps.open(server);
    const outward = this.uris.outward();
    const contents = result.contents.map((item) => ({
      ...withTrueType(item),
      uri: item.uri === uri ? given : outward(server, item.uri),
    }));
    return { _meta: result._meta, contents };
  }

  async subscribe(given: string, onUpdate: () => void, origin: CallOrigin): Promise<void> {
    const { subscriptions } = this;
    if (!subscriptions.has(given)) {
      if (subscriptions.size >= maxSubscriptions)
        throw new CallError('refused', `A client can subscribe to ${maxSubscriptions} resources at most.`);
      const { server, uri } = this.targetOf(given);
      subscriptions.set(given, this.patchbay.resources.subscribe(server.key, uri, onUpdate, origin));
    }
    await subscriptions.get(given)?.catch((error: unknown) => {
      subscriptions.delete(given);
      throw error;
    });
  }

  unsubscribe(given: string): void {
    void this.subscriptions
      .get(given)
      ?.then(
        (subscription) => subscription.dispose(),
        logged('A subscription ended before it began', 'debug'),
      );
    this.subscriptions.delete(given);
  }

  dispose(): void {
    for (const uri of this.subscriptions.keys()) this.unsubscribe(uri);
  }
}
