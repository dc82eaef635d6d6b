// A server on the current SDK, which speaks both protocol eras and asks for input in the way of each.
import { once } from 'node:events';
import { inputRequired, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { z } from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

const questions = {
  form: () =>
    inputRequired.elicit({
      message: 'Which colour?',
      requestedSchema: {
        type: 'object',
        properties: { colour: { type: 'string' }, shade: { type: 'string', default: 'dark' } },
      },
    }),
  page: () => inputRequired.elicitUrl({ message: 'Pay first.', url: 'http://127.0.0.1/pay' }),
  sample: () =>
    inputRequired.createMessage({
      messages: [{ role: 'user', content: { type: 'text', text: 'Say hello.' } }],
      maxTokens: 10,
    }),
  roots: () => inputRequired.listRoots(),
};

/** Gives a factory, since HTTP makes a server for each request. `notifier` then tells the listening clients. */
export function currentServer(note, notifier) {
  const added = [];
  return () => {
    const capabilities = { logging: {}, resources: { subscribe: true } };
    const server = new McpServer({ name: 'current', version: '1.0.0' }, { capabilities });
    const tool = (name, run) =>
      server.registerTool(name, { inputSchema: z.looseObject({}) }, (args, { mcpReq }) => {
        note({ call: name });
        return run(args, mcpReq);
      });

    tool('echo', text);
    for (const name of added) tool(name, text);
    tool('add', ({ name }) => {
      added.push(name);
      tool(name, text);
      notifier?.().toolsChanged();
      return text('added');
    });
    tool('touch', async () => {
      if (notifier) notifier().resourceUpdated('note://today');
      else await server.server.sendResourceUpdated({ uri: 'note://today' });
      return text('touched');
    });
    tool('log', async (_args, request) => {
      await request.log('warning', 'The disk is nearly full');
      return text('logged');
    });
    tool('hang', async (_args, { signal, notify, _meta }) => {
      const params = { progressToken: _meta.progressToken, progress: 1, total: 2, message: 'Halfway' };
      const cancelled = once(signal, 'abort');
      await notify({ method: 'notifications/progress', params });
      await cancelled;
      note({ cancelled: true });
      return text('cancelled');
    });
    for (const [name, question] of Object.entries(questions)) {
      tool(name, (_args, { inputResponses }) =>
        inputResponses
          ? text(inputResponses.answer)
          : inputRequired({ inputRequests: { answer: question() } }),
      );
    }

    server.server.setRequestHandler('resources/subscribe', () => ({}));
    const read = (uri) => ({ contents: [{ uri: uri.href, text: `Text of ${uri.href}` }] });
    const day = new ResourceTemplate('day://{name}', { complete: { name: () => ['monday'] } });
    server.registerResource('today', 'note://today', {}, read);
    server.registerResource('day', day, {}, read);
    server.registerPrompt('greet', { argsSchema: z.object({ name: z.string() }) }, ({ name }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Greet ${name}.` } }],
    }));
    return server;
  };
}
