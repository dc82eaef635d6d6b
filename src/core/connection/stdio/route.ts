import { resolve } from 'node:path';
import type { StdioEntry } from '../../config/entries/entry';
import type { Environment } from '../../config/entries/variables';
import { messageOf } from '../../errors';
import { Failure } from '../failure';
import type { Route } from '../link';
import { timeoutStep } from './diagnose';
import { StdioTransport, type StdioContext } from './transport';

export function stdioRoute(
  entry: StdioEntry,
  context: StdioContext & { folder: string; env: Environment },
): Route {
  const command = {
    command: entry.command,
    args: entry.args,
    cwd: resolve(context.folder, entry.cwd ?? '.'),
    env: { ...context.env, CLAUDE_PROJECT_DIR: context.folder, ...entry.env },
  };
  let latest: StdioTransport | undefined;
  return {
    kind: 'stdio',
    link(inbox) {
      const transport = (latest = new StdioTransport(command, context, inbox));
      const cause = (): Failure | undefined => transport.failure;
      return Promise.resolve({
        transport,
        closeCause: cause,
        explain: cause,
        seen: () => transport.seen,
        end: () => transport.close(),
      });
    },
    explainStart: (error) =>
      Promise.resolve(
        latest?.failure ??
          new Failure(`It did not answer as an MCP server: ${messageOf(error)}`, { field: ['command'] }),
      ),
    explainTimeout(seconds, seen) {
      const said = latest?.lastError === undefined ? '' : ` It said "${latest.lastError}".`;
      const step = timeoutStep(command, latest?.lastError);
      const output = seen ?? 'It wrote no answer to stdout.';
      return new Failure(`It did not answer within ${seconds} s of starting.${said} ${output} ${step}`, {
        field: ['command'],
      });
    },
  };
}
