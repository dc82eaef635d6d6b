import type { Client } from '@modelcontextprotocol/client';
import { errorKindOf } from '../errors';
import { Emitter, type Disposable } from '../events';
import { log } from '../log';

interface Subscription {
  updated: Emitter;
  watchers: number;
  /** Resolves with the way to end it. */
  opened: Promise<() => Promise<unknown>>;
}

/** One subscription for each resource, however many watch it, since the server does not count them. */
export class Subscriptions {
  private readonly byUri = new Map<string, Subscription>();

  constructor(
    private readonly client: Client,
    private readonly server: string,
  ) {
    client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
      this.byUri.get(params.uri)?.updated.fire(),
    );
  }

  async watch(uri: string, onUpdate: () => void): Promise<Disposable> {
    if (!this.client.getServerCapabilities()?.resources?.subscribe) return { dispose: () => undefined };
    const subscription = this.byUri.get(uri) ?? {
      updated: new Emitter(),
      watchers: 0,
      opened: this.open(uri),
    };
    this.byUri.set(uri, subscription);
    subscription.watchers++;
    const close = await subscription.opened.catch((error: unknown) => {
      this.byUri.delete(uri);
      throw error;
    });
    const listener = subscription.updated.event(onUpdate);
    return {
      dispose: () => {
        listener.dispose();
        if (--subscription.watchers !== 0) return;
        this.byUri.delete(uri);
        close().catch((error: unknown) =>
          log.debug(`${this.server}: unsubscribing from a resource failed`, errorKindOf(error)),
        );
      },
    };
  }

  private async open(uri: string): Subscription['opened'] {
    const { client } = this;
    if (client.getProtocolEra() === 'modern') {
      const stream = await client.listen({ resourceSubscriptions: [uri] });
      return () => stream.close();
    }
    await client.subscribeResource({ uri });
    return () => client.unsubscribeResource({ uri });
  }
}
