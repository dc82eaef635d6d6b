// Preloaded into programs of others that would listen on every interface. It also tells a parent the port.
import { Server } from 'node:net';

// Giving `listen` a host would make it asynchronous, and some programs read the port right after it.
const { _listen2: bind } = Server.prototype;
Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  this.once('listening', () => process.send?.(this.address().port));
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
