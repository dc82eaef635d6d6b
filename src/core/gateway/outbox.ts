import { isSmall, jsonPiecesOf, wellFormedJson } from '../json-steps';
import { Queue } from '../scheduling';
import { inTurns } from '../turns';
import type { PeerEvents } from './channel/peer';

/** Writes messages to one client in their order, and a large one in turns of the event loop. */
export class Outbox {
  private readonly queue = new Queue();
  private waiting = 0;

  constructor(private readonly client: Pick<PeerEvents, 'onLine'>) {}

  async send(message: object): Promise<void> {
    if (this.waiting === 0 && isSmall(message)) {
      this.client.onLine(wellFormedJson(JSON.stringify(message)));
      return;
    }
    this.waiting++;
    await this.queue
      .run(async () => this.client.onLine((await inTurns(jsonPiecesOf(message), wellFormedJson)).join('')))
      .finally(() => this.waiting--);
  }
}
