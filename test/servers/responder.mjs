// The legacy protocol written out by hand, so that a test can make it misbehave in ways that an SDK forbids.
// It knows no transport, and loads fast enough for tests that start hundreds of processes.

import { closeSync } from 'node:fs';

const text = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});

/** The tools of a server that is given none. Each gets its arguments and the request's context. */
const behaviours = {
  echo: (args) => text(args),
  pid: () => text(process.pid),
  env: ({ name }) => text(process.env[name] ?? 'unset'),
  cwd: () => text(process.cwd()),
  /** Answers with exactly the result that it is given. */
  reply: ({ result }) => result,
  /** Answers with exactly the text that it is given, with `$id` for the id. */
  raw: () => undefined,
  refuse: ({ error }) => Promise.reject(error),
  big: ({ bytes }) => text('x'.repeat(bytes)),
  slow: ({ milliseconds, ...rest }) => new Promise((done) => setTimeout(done, milliseconds, text(rest))),
  hang(_args, { notify, progressToken }) {
    if (progressToken !== undefined) notify('notifications/progress', { progressToken, progress: 1 });
    return new Promise(() => {});
  },
  crash: () => process.exit(3),
  print({ stream, text: line, times = 1, exits }) {
    if (exits) setImmediate(() => process.stdout.write('', () => process.exit()));
    process[stream].write(`${line}\n`.repeat(times));
    return text('printed');
  },
  closeStdout() {
    closeSync(1);
    return new Promise(() => {});
  },
  notify({ method, params, times = 1 }, { notify }) {
    for (let n = 0; n < times; n++) notify(method, params);
    return text('notified');
  },
  /** Adds to one of its lists, and says so. */
  add({ list, item }, { notify, lists }) {
    lists[list].push(item);
    notify(`notifications/${list}/list_changed`);
    return text('added');
  },
};

async function endlessPage({ method, milliseconds, items = 1, characters = 0 }, { cursor = '0' }) {
  if (milliseconds) await new Promise((done) => setTimeout(done, milliseconds));
  const description = 'x'.repeat(characters);
  const page = Array.from({ length: items }, (_, n) => ({
    name: `n${cursor}_${n}`,
    uri: `x://${cursor}/${n}`,
    description,
  }));
  return { [method.split('/')[0]]: page, nextCursor: `${Number(cursor) + 1}` };
}

export const toolNamed = (name) => ({ name, inputSchema: { type: 'object' } });

/**
 * Gives a function that takes a message and a way to send others.
 *
 * `revision` is the one that it agrees to. `probe` is what it does with `server/discover`: `refuse`, `ignore`
 * or `exit`. `broken` names methods that fail, and `silent` those that get no answer. `lateTool` is added
 * while the first list of tools is on its way. `results` replaces the result of a method, and `texts` the whole
 * reply, with `$id` for its id. `endless` gives a list a next page for ever.
 */
export function createResponder(script, note) {
  const { revision = '2025-11-25', probe = 'refuse', pageSize = Infinity, broken = [], silent = [] } = script;
  const lists = {
    tools: [...(script.tools ?? Object.keys(behaviours).map(toolNamed))],
    resources: [...(script.resources ?? [])],
    resourceTemplates: [...(script.resourceTemplates ?? [])],
    prompts: [...(script.prompts ?? [])],
  };
  const page = (list) => (params) => {
    const start = Number(params.cursor ?? 0);
    const end = start + pageSize;
    return {
      [list]: lists[list].slice(start, end),
      ...(end < lists[list].length && { nextCursor: `${end}` }),
    };
  };
  const changing = { listChanged: true };
  const methods = {
    initialize: () => ({
      protocolVersion: revision,
      capabilities: script.capabilities ?? {
        tools: changing,
        resources: changing,
        prompts: changing,
        logging: {},
      },
      serverInfo: { name: 'plain', version: '1.0.0', ...script.serverInfo },
      instructions: script.instructions,
    }),
    ping: () => ({}),
    'tools/list'(params, notify) {
      if (script.notesListings) note({ listed: true });
      const listed = page('tools')(params);
      if (script.lateTool && !lists.tools.includes(script.lateTool))
        behaviours.add({ list: 'tools', item: script.lateTool }, { notify, lists });
      return listed;
    },
    'resources/list': page('resources'),
    'resources/templates/list': page('resourceTemplates'),
    'prompts/list': page('prompts'),
    'tools/call'({ name, arguments: args, _meta }, notify) {
      note({ call: name, arguments: args });
      const behaviour = behaviours[name] ?? behaviours.echo;
      return behaviour(args, { notify, lists, progressToken: _meta?.progressToken });
    },
  };

  return async ({ id, method, params = {} }, send) => {
    if (method === 'notifications/cancelled') note({ cancelled: params.requestId });
    if (id === undefined || method === undefined || silent.includes(method)) return;
    if (method === 'server/discover') {
      note({ probed: true });
      if (probe === 'exit') process.exit(1);
      if (probe === 'ignore') return;
    }
    const notify = (name, values) => send({ jsonrpc: '2.0', method: name, params: values });
    const raw = script.texts?.[method] ?? (params.name === 'raw' ? params.arguments.text : undefined);
    if (raw !== undefined) return send(raw.replaceAll('$id', id));
    if (script.results && method in script.results)
      return send({ jsonrpc: '2.0', id, result: script.results[method] });
    if (script.endless?.method === method)
      return send({ jsonrpc: '2.0', id, result: await endlessPage(script.endless, params) });
    try {
      if (!methods[method]) throw { code: -32601, message: 'Method not found' };
      if (broken.includes(method)) throw { code: -32603, message: 'The database is away' };
      send({ jsonrpc: '2.0', id, result: await methods[method](params, notify) });
    } catch (error) {
      send({ jsonrpc: '2.0', id, error });
    }
  };
}
