// Preloaded into programs of others that would listen on every interface. It also tells a parent the port.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  this.once('listening', () => process.send?.(this.address().port));
  return listen.call(this, Number(port), '127.0.0.1', ...rest.filter((item) => typeof item === 'function'));
};
