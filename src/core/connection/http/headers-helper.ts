import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Environment } from '../../config/entries/variables';
import { isObject, parseJson } from '../../json';
import { abortable } from '../../scheduling';
import { mayHoldCredential } from '../../secrets/credential-variables';
import { readLimitedText } from '../../streams';
import { Failure } from '../failure';
import { Child } from '../stdio/child';
import { errorLine } from '../stdio/diagnose';
import type { ProcessLedger } from '../stdio/ledger';

export interface HeadersHelper {
  command: string;
  server: string;
  url: string;
  cwd: string;
  env: Environment;
  /** A repository's helper does not get the user's credentials. */
  shared: boolean;
}

const maxOutputBytes = 1024 * 1024;

export async function runHeadersHelper(
  helper: HeadersHelper,
  ledger: ProcessLedger,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const fail = (cause: string): Failure =>
    new Failure(`"headersHelper" ${cause}. It must print a JSON object of strings.`, {
      field: ['headersHelper'],
    });
  const inherited = Object.entries(helper.env).filter(
    ([name, value]) => !helper.shared || !mayHoldCredential(name, value),
  );
  const env = {
    ...Object.fromEntries(inherited),
    CLAUDE_CODE_MCP_SERVER_NAME: helper.server,
    CLAUDE_CODE_MCP_SERVER_URL: helper.url,
  };
  const child = Child.start({ command: helper.command, args: [], cwd: helper.cwd, env, shell: true }, ledger);
  const { stdin, stdout, stderr } = child.process;
  const timeout = AbortSignal.timeout(10_000);
  const text = (stream: Readable): Promise<string> =>
    readLimitedText(stream, maxOutputBytes, () => fail('printed more than 1 MB'));
  try {
    stdin?.end();
    const finished = Promise.all([
      stdout && text(stdout),
      stderr && text(stderr),
      once(child.process, 'exit'),
    ]);
    const [printed, errors] = await abortable(abortable(finished, timeout), signal);
    const { exitCode } = child.process;
    if (exitCode !== 0)
      throw fail(
        `exited with code ${String(exitCode)}: ${errorLine((errors ?? '').split('\n')) ?? 'no error text'}`,
      );
    const headers = parseJson(printed ?? '');
    const pairs = Object.entries(isObject(headers) ? headers : {});
    if (!isObject(headers) || pairs.some(([, value]) => typeof value !== 'string'))
      throw fail('printed something else');
    return Object.fromEntries(pairs.map(([name, value]) => [name, String(value)]));
  } catch (error) {
    throw timeout.aborted ? fail('took more than 10 seconds') : error;
  } finally {
    await child.end();
  }
}
