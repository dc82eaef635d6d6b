import type { Socket } from 'node:net';
import { maxMessageBytes } from '../../connection/failure';
import { LineReader } from '../../connection/stdio/lines';
import { logged } from '../../log';
import type { Peer, PeerEvents } from './peer';

/** The gateway may add to a message that was just within a server's limit. */
const maxLineBytes = 2 * maxMessageBytes;

export function peerOn(socket: Socket, events: PeerEvents): Peer {
  const lines = new LineReader(maxLineBytes, {
    onLine: (line) => events.onLine(line),
    onOverflow: () => socket.destroy(),
  });
  socket.on('data', (chunk: Buffer) => lines.push(chunk));
  socket.on('error', logged('The channel between a window and serve failed', 'debug'));
  socket.once('close', () => events.onClose());
  return {
    send(line) {
      if (socket.writable) socket.write(`${line}\n`);
    },
    close() {
      socket.destroySoon();
      return Promise.resolve();
    },
  };
}
