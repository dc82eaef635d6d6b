// Tests of the API that run inside the extension host. They need the folder that workspace.ts writes.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { readFileSync, watch } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');

const requirePackage = createRequire(__filename);
const textOf = ({ content }) => content.map(({ text }) => text).join('');
const statusOf = (api, name) => api.getStatus().find((server) => server.name === name)?.status;

/** Waits until the running server `own` has noted this text in its log. */
async function serverNotes(vscode, text) {
  const log = join(vscode.workspace.workspaceFolders[0].uri.fsPath, '.scripts/own.json.log');
  const watcher = watch(log);
  const signal = AbortSignal.timeout(30_000);
  try {
    while (!readFileSync(log, 'utf8').includes(text)) await once(watcher, 'change', { signal });
  } catch (cause) {
    throw new Error(`The server did not note ${text}.`, { cause });
  } finally {
    watcher.close();
  }
}

/** Each gets the API, and the `vscode` of the extension that runs it. */
exports.tests = {
  async 'reconnects and toggles a server, and tells of each change'(api) {
    const seen = [];
    const listener = api.onDidChangeStatus(({ status }) => seen.at(-1) === status || seen.push(status));
    await api.reconnect('own');
    await api.toggle('own', false);
    await assert.rejects(api.reconnect('own'), /disabled/);
    await api.toggle('own', true);
    listener.dispose();
    assert.deepEqual(seen, ['connecting', 'connected', 'disabled', 'disconnected']);
  },

  async "approves none of the repository's servers"(api) {
    await api.toggle('shared', true);
    await assert.rejects(api.reconnect('shared'), /not approved/);
    await assert.rejects(api.reconnect('nobody'), /There is no server "nobody"/);
    assert.equal(statusOf(api, 'shared'), 'pending-approval');
  },

  async 'calls an allowed tool, refuses a denied one, and cancels one that is running'(api, vscode) {
    assert.equal(textOf(await api.callTool('mcp__own__echo', { a: 1 })), '{"a":1}');
    await assert.rejects(api.callTool('mcp__own__erase', {}), /denied/);
    const source = new vscode.CancellationTokenSource();
    const waiting = api.callTool('mcp__own__wait', {}, source.token);
    await serverNotes(vscode, '"call":"wait"');
    source.cancel();
    await Promise.all([assert.rejects(waiting, /cancelled/), serverNotes(vscode, '"cancelled":true')]);
  },

  async 'serves plain handlers to a model, until they are disposed'(api, vscode) {
    const parameters = { type: 'object', properties: { who: { type: 'string', default: 'world' } } };
    const greet = { description: 'Greets a person.', parameters, handler: ({ who }) => `Hello, ${who}` };
    const server = api.registerServer({
      name: 'inner',
      tools: { greet, erase: { handler: () => 'Erased' } },
    });
    assert.equal((await api.searchTools('greet someone'))[0].fullName, 'mcp__inner__greet');
    const { content } = await vscode.lm.invokeTool('patchbay_callTool', {
      input: { name: 'mcp__inner__greet' },
    });
    assert.equal(content[0].value, 'Hello, world');
    await assert.rejects(api.callTool('mcp__inner__erase', {}), /denied/);
    assert.throws(() => api.registerServer({ name: 'inner', tools: {} }), /taken/);
    server.dispose();
    assert.equal(statusOf(api, 'inner'), undefined);
  },

  async 'serves a server object of either SDK line'(api) {
    for (const module of ['@modelcontextprotocol/sdk/server/mcp.js', '@modelcontextprotocol/server']) {
      const server = new (requirePackage(module).McpServer)({ name: 'inner', version: '1.0.0' });
      server.registerTool('line', {}, () => ({ content: [{ type: 'text', text: module }] }));
      const registration = api.registerServer({ name: 'inner', server });
      assert.equal((await api.searchTools('select:line')).length, 1);
      assert.equal(textOf(await api.callTool('mcp__inner__line', {})), module);
      registration.dispose();
    }
  },

  async 'registers every command of the manifest'(_api, vscode) {
    const { commands } = vscode.extensions.getExtension('patchbay.mcp-patchbay').packageJSON.contributes;
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  },
};

/** The entry point that @vscode/test-electron calls. */
exports.run = async () => {
  const vscode = require('vscode');
  const api = await vscode.extensions.getExtension('patchbay.mcp-patchbay').activate();
  for (const [name, test] of Object.entries(exports.tests)) {
    await test(api, vscode);
    console.log(`Passed: ${name}`);
  }
};
