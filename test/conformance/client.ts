// The client that the conformance suite tests: the product's core, and a user who tries all that a server offers.
import '../../scripts/scratch-home';
import type { Browser } from '../../src/core/auth/grant';
import { isObject } from '../../src/core/json';
import { openCore } from '../../src/core/service/core';
import { defaultsOf, fieldsOf } from '../../src/core/schema/fields';
import { TestHost } from '../support/host';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const clientId =
  scenario === 'auth/basic-cimd' ? 'https://conformance-test.local/client-metadata.json' : context.client_id;

const browser: Browser = {
  externalUrl: async (url) => url,
  open: async (url) => void (await fetch(url)),
  askClientSecret: async () => context.client_secret ?? '',
};

const samples: Record<string, unknown> = { number: 2, integer: 2, boolean: true, array: [] };

/** A value for each required field, and none for the others. */
function fillIn({
  required = [],
  properties = {},
}: {
  required?: string[];
  properties?: Record<string, unknown>;
}) {
  const typeOf = (field: unknown) => String(isObject(field) && field.type);
  return Object.fromEntries(
    required.map((name) => [name, samples[typeOf(properties[name])] ?? 'a']),
  ) as never;
}

const host = new TestHost();
host.approveAll = true;
host.user.elicit = async (_server, request) => ({
  action: 'accept',
  content:
    'requestedSchema' in request
      ? {
          ...fillIn(request.requestedSchema),
          ...Object.fromEntries(defaultsOf(fieldsOf(request.requestedSchema)!)),
        }
      : undefined,
});
host.project.servers({ srv: { type: 'http', url: process.argv.at(-1), oauth: { clientId } } });
const bay = await openCore(host);
const server = bay.servers.get('srv');

/** The user signs in when the tree offers it, and gives up after three times. */
let signIns = 0;
async function asUser(action: () => Promise<unknown>): Promise<unknown> {
  try {
    return await action();
  } catch (error) {
    if (server.status !== 'needs-auth' || signIns++ === 3) throw error;
    await server.authorization!.signIn(browser, AbortSignal.timeout(20_000));
    return asUser(action);
  }
}

try {
  await asUser(() => bay.servers.start(server));
  const calls =
    context.toolCalls ??
    server.tools.map(({ name, inputSchema }) => ({ name, arguments: fillIn(inputSchema) }));
  const options = { caller: 'cli' } as const;
  for (const call of calls)
    await asUser(() => bay.gate.call({ ...call, ...options, name: `mcp__srv__${call.name}` }));
  for (const { uri } of server.catalog!.resources) await bay.reader.readResource(server, uri, options);
  for (const { name } of server.catalog!.prompts) await bay.reader.getPrompt(server, name, {}, options);
} finally {
  await bay.close();
}
