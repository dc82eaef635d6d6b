// A stdio server whose tools run as tasks, in the revision that a JSON file names. It notes events in `<file>.log`.
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import {
  InMemoryTaskMessageQueue,
  InMemoryTaskStore as OldStore,
} from '@modelcontextprotocol/sdk/experimental/tasks';
import { McpServer as OldServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const file = process.argv[2];
const { era } = JSON.parse(readFileSync(file, 'utf8'));
const note = (event) => appendFileSync(`${file}.log`, `${JSON.stringify(event)}\n`);
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const question = {
  method: 'elicitation/create',
  params: {
    message: 'Which colour?',
    requestedSchema: { type: 'object', properties: { colour: { type: 'string' } } },
  },
};

/** Each gets a task in one form for both revisions. */
const tools = {
  report: (task) => task.complete({ ...text('ready'), structuredContent: { pages: 3 } }),
  ask: async (task) => task.complete(text((await task.ask()).content)),
  fail: (task) => task.fail('The printer is on fire.'),
  async hang(task) {
    await task.status('Sorting');
    await task.cancelled;
    note({ cancelled: true });
  },
  async crash(task) {
    await task.status('Falling');
    setImmediate(() => process.exit(3));
  },
};

function modern() {
  const store = new InMemoryTaskStore();
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
  const server = new McpServer({ name: 'tasks', version: '1.0.0' }, { extensions: [tasks] });
  for (const [name, run] of Object.entries(tools)) {
    server.registerTool(name, {}, async (context) => {
      note({ call: name });
      const created = await tasks.create(context);
      const handle = store.handle(created.taskId);
      run({
        status: (message) => handle.status(message),
        complete: (result) => handle.complete(result),
        fail: (message) => handle.fail({ code: -32603, message }),
        ask: async () => (await handle.requireInput({ colour: question })).colour,
        cancelled: once(handle.signal, 'abort'),
      }).catch((error) => note({ failed: error.message }));
      return created;
    });
  }
  return server;
}

function legacy() {
  const store = new OldStore();
  const cancels = new EventTarget();
  const update = store.updateTaskStatus.bind(store);
  store.updateTaskStatus = (id, status, ...rest) => {
    if (status === 'cancelled') cancels.dispatchEvent(new Event(id));
    return update(id, status, ...rest);
  };
  const capabilities = { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  const server = new OldServer(
    { name: 'tasks', version: '1.0.0' },
    { capabilities, taskStore: store, taskMessageQueue: new InMemoryTaskMessageQueue() },
  );
  for (const [name, run] of Object.entries(tools)) {
    const createTask = async (_args, { taskStore, sendRequest }) => {
      note({ call: name });
      const task = await taskStore.createTask({ pollInterval: 20 });
      const { taskId } = task;
      run({
        status: (message) => taskStore.updateTaskStatus(taskId, 'working', message),
        complete: (result) => taskStore.storeTaskResult(taskId, 'completed', result),
        fail: (message) =>
          taskStore.storeTaskResult(taskId, 'failed', {
            isError: true,
            content: [{ type: 'text', text: message }],
          }),
        async ask() {
          await taskStore.updateTaskStatus(taskId, 'input_required');
          return sendRequest(question, ElicitResultSchema, { relatedTask: { taskId } });
        },
        cancelled: once(cancels, taskId),
      }).catch((error) => note({ failed: error.message }));
      return { task };
    };
    server.experimental.tasks.registerToolTask(
      name,
      { inputSchema: {}, execution: { taskSupport: 'required' } },
      { createTask },
    );
  }
  return server;
}

note({ started: process.pid });
if (era === 'modern') serveStdio(modern, { legacy: 'reject' });
else await legacy().connect(new StdioServerTransport());
