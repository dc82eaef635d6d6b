// A stdio server that does what a JSON file says, and notes each start and call in `<file>.log`.
import { appendFileSync, readFileSync } from 'node:fs';
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as types from '@modelcontextprotocol/sdk/types.js';

const file = process.argv[2];
const script = JSON.parse(readFileSync(file, 'utf8'));
const { serverInfo, tools = [], resources = [], prompts = [], instructions } = script;
const note = (event) => appendFileSync(`${file}.log`, `${JSON.stringify(event)}\n`);
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

const capabilities = { tools: {}, resources: { subscribe: true }, prompts: {} };
const server = new Server(
  { name: 'scripted', version: '1.0.0', ...serverInfo },
  { capabilities, instructions },
);
const handle = (name, handler) => server.setRequestHandler(types[`${name}RequestSchema`], handler);

/** What a tool's `does` can name. Without one, a tool answers with its `reply`, or else with its arguments. */
const behaviours = {
  async wait(_args, { signal, sendNotification, _meta }) {
    const params = { progressToken: _meta?.progressToken, progress: 1, total: 2, message: 'Halfway there' };
    if (_meta) await sendNotification({ method: 'notifications/progress', params });
    await once(signal, 'abort');
    note({ cancelled: true });
    return text('cancelled');
  },
  meta: (_args, { _meta }) => text(_meta),
  crash: () => process.exit(3),
  env: ({ name }) => text(process.env[name] ?? null),
  repeat: ({ text, times }) => ({ content: [{ type: 'text', text: text.repeat(times) }] }),
  elicit: async (args) => text(await server.elicitInput(args)),
  sample: async (args) => text(await server.createMessage(args)),
  async edit({ uri, text: content }) {
    resources.find((resource) => resource.uri === uri).text = content;
    await server.sendResourceUpdated({ uri });
    return text('edited');
  },
};

const without = (item, ...keys) =>
  Object.fromEntries(Object.entries(item).filter(([key]) => !keys.includes(key)));

handle('ListTools', () => ({
  tools: tools.map((tool) => ({ inputSchema: { type: 'object' }, ...without(tool, 'does', 'reply') })),
}));
handle('CallTool', ({ params }, extra) => {
  note({ call: params.name, arguments: params.arguments });
  const { does, reply } = tools.find(({ name }) => name === params.name);
  return does ? behaviours[does](params.arguments, extra) : (reply ?? text(params.arguments));
});
handle('ListResources', () => ({ resources: resources.map((item) => without(item, 'text', 'blob')) }));
handle('ReadResource', ({ params }) => ({ contents: resources.filter(({ uri }) => uri === params.uri) }));
handle('Subscribe', ({ params }) => (note({ subscribed: params.uri }), {}));
handle('Unsubscribe', ({ params }) => (note({ unsubscribed: params.uri }), {}));
handle('ListPrompts', () => ({ prompts }));
handle('GetPrompt', ({ params }) => ({
  messages: [{ role: 'user', content: text(params).content[0] }],
}));

note({ started: process.pid });
await server.connect(new StdioServerTransport());
