import type { Progress, ServerContext } from '@modelcontextprotocol/server';
import type { CallOrigin } from '../calls/call';
import { errorKindOf } from '../errors';
import { log } from '../log';
import type { AskableClient } from '../questions';
import { passedMeta } from './meta';

const waiting = 'Waiting for an answer in VS Code, in the MCP view.';

/** A client's request as the service takes it. Whoever the client is, it counts as a model. */
export function originOf({ mcpReq }: ServerContext, client: AskableClient): CallOrigin {
  const { signal, notify, _meta } = mcpReq;
  const origin: CallOrigin = { caller: 'gateway', signal, client, meta: passedMeta(_meta) };
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return origin;

  let hasLoggedFailure = false;
  // Once a call, since the server decides how many updates there are.
  const logFailure = (error: unknown): void => {
    if (!hasLoggedFailure) log.debug("Progress did not reach the gateway's client", errorKindOf(error));
    hasLoggedFailure = true;
  };
  const onProgress = ({ progress, total, message }: Progress): void => {
    const params = { progressToken, progress, total, message };
    notify({ method: 'notifications/progress', params }).catch(logFailure);
  };
  return { ...origin, onProgress, onWaitForHost: () => onProgress({ progress: 0, message: waiting }) };
}
