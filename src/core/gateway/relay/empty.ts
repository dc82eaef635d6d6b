import { gatewayName } from '../../config/entries/names';
import { gatewayCapabilities } from '../capabilities';
import type { Destination } from './backend';
import { failureLine, lineOf, readMessage } from './messages';

const lists = new Map([
  ['tools/list', 'tools'],
  ['prompts/list', 'prompts'],
  ['resources/list', 'resources'],
  ['resources/templates/list', 'resourceTemplates'],
]);
const revisions = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];

/** A gateway that offers nothing, and reads no file of the project. */
export function emptyGateway(version: string, reason: string): Destination {
  return {
    id: 'no gateway',
    open: (events) =>
      Promise.resolve({
        send(line) {
          const { id, method, params } = readMessage(line) ?? {};
          if (id === undefined || method === undefined) return;
          const list = lists.get(method);
          if (method === 'initialize') {
            const protocolVersion =
              revisions.find((each) => each === params?.protocolVersion) ?? revisions[0];
            const serverInfo = { name: gatewayName, title: gatewayName, version };
            events.onLine(
              lineOf({ id, result: { protocolVersion, capabilities: gatewayCapabilities, serverInfo } }),
            );
          } else
            events.onLine(list ? lineOf({ id, result: { [list]: [] } }) : failureLine(id, method, reason));
        },
        close: () => Promise.resolve(),
      }),
  };
}
