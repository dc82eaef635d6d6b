import { readFileSync } from 'node:fs';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it } from 'vitest';
import { connectClient } from '../support/gateway-client';
import { Project } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';
const tools = [
  { name: 'echo', description: 'Says it again.', inputSchema },
  { name: 'peek', annotations: { readOnlyHint: true } },
  { name: 'draw', reply: { content: [{ type: 'image', mimeType: 'image/png', data: pixel }] } },
  { name: 'erase' },
];
project.servers({
  db: project.scripted('db', {
    tools,
    resources: [{ uri: 'db://schema', name: 'schema', text: 'Two tables.' }],
  }),
});
project.write('.claude/settings.json', {
  permissions: { allow: ['mcp__db__echo', 'mcp__db__draw'], deny: ['mcp__db__erase'] },
});

let editor: Editor;
let runsTheFile: boolean;
let hasSafeForm: boolean;
useEditor({ path: project.path, homeFiles: approveAll }, async (launched) => {
  editor = launched;
  const version = await editor.evaluate(({ vscode }) => Number(vscode.version.split('.')[1]));
  runsTheFile = version >= 118;
  hasSafeForm = version >= 125;
});

const namesUnder = (prefix: string) =>
  editor.evaluate(
    ({ vscode }, start) =>
      vscode.lm.tools.flatMap(({ name }) => (name.startsWith(start) ? name.slice(start.length) : [])).sort(),
    prefix,
  );
const offered = () => namesUnder('mcp_patchbay_db_');

it("stops the editor's own copies by the command, which no menu has any more", async ({ skip }) => {
  if (!runsTheFile) skip('This editor ignores .mcp.json.');
  const ended = editor.execute('patchbay.stopEditorCopies');
  expect(await editor.confirm("Stop VS Code's own copy of db?", 'Edit User Settings')).toContain(
    'in any workspace',
  );
  await ended;
  expect(JSON.parse(editor.home.read('editor/User/settings.json'))['chat.mcp.deniedServers']).toEqual([
    { serverName: 'db' },
  ]);
});

it('offers each tool that is not denied, with its own schema, and no other copy of it', async () => {
  await editor.startEditorServers('patchbay');
  await expect.poll(offered).toEqual(['draw', 'echo', 'peek']);
  const echo = await editor.evaluate(
    ({ vscode }) => vscode.lm.tools.find(({ name }) => name === 'mcp_patchbay_db_echo')?.inputSchema,
  );
  expect(echo).toEqual(inputSchema);
  expect(await namesUnder('mcp_scripted_')).toEqual([]);
  await editor.notification('it is safe to always allow').waitFor();
});

const relay = async (tool: string, text: string) => {
  await editor.newChat();
  await editor.evaluate(({ kept }, name) => void Object.assign(kept, { relay: name }), tool);
  await editor.say(`@relay ${text}`);
};
const elicitation = () => editor.page.locator('.chat-question-carousel-container').last();

it('asks where the editor asks nothing, in its chat if that leaves the focus alone', async () => {
  await editor.evaluate(({ kept }) => {
    Object.assign(kept, { pause: new Promise((resume) => Object.assign(kept, { resume })) });
  });
  await relay('mcp_patchbay_db_peek', 'a *secret*');
  await editor.open(project.write('notes.txt', ''));
  await editor.evaluate(({ kept }) => (kept.resume as () => void)());
  if (hasSafeForm)
    await shown(elicitation()).toMatch(/Run peek on db\?.*through the gateway.*"text": "a \*secret\*"/);
  else await editor.notification('Waiting: Run peek').waitFor();
  await editor.page.keyboard.type('3 more ');
  await expect.poll(async () => (await editor.activeDocument()).text).toBe('3 more ');
  await editor.showView();
  await editor.waitingRow('Run peek').waitFor();
  expect(await (hasSafeForm ? editor.notification('Waiting') : elicitation()).count()).toBe(0);
  expect(project.calls('db')).toEqual([]);
  await (hasSafeForm
    ? elicitation().getByText('Allow Once').click()
    : editor.review('Run peek', 'Allow Once'));
  await shown(editor.answers.last()).toContain('Relayed');
  expect(project.events('db')).toContainEqual({ call: 'peek', arguments: { text: 'a *secret*' } });
  await editor.noneWaiting();
});

it('grants nothing for a space, when the editor hands its question the focus of an empty chat box', async ({
  skip,
}) => {
  skip(!hasSafeForm);
  await relay('mcp_patchbay_db_peek', 'once more');
  await elicitation().locator(':focus').waitFor();
  await editor.page.keyboard.type('and ');
  await editor.chooseOnPage('Refuse');
  await shown(editor.answers.last()).toContain('Relayed The user refused');
});

it("takes an answer from our own view while the client's question is open", async ({ skip }) => {
  skip(!hasSafeForm);
  await relay('mcp_patchbay_db_peek', 'again');
  await shown(elicitation()).toContain('"text": "again"');
  await editor.waitingRow('Run peek').click();
  await editor.chooseOnPage('Refuse');
  await shown(editor.answers.last()).toContain('Relayed The user refused');
  expect(project.calls('db')).toEqual(['peek']);
});

it('runs an allowed tool with no prompt at all, once the editor always allows the gateway', async () => {
  await editor.newChat();
  await editor.evaluate(({ kept }) => void Object.assign(kept, { relay: 'mcp_patchbay_db_echo' }));
  await editor.say('@relay first');
  await editor.answers.last().getByRole('button', { name: 'More Actions' }).click();
  await editor.chooseInMenu(/Always Allow Tools from/);
  await shown(editor.answers.last()).toContain('Relayed {"text":"first"}');
  await editor.idleChat();
  await editor.say('@relay second');
  await shown(editor.answers.last()).toContain('Relayed {"text":"second"}');
});

it('asks in the window alone under an ask rule', async () => {
  await editor.set('patchbay.askTools', ['mcp__db__peek']);
  await relay('mcp_patchbay_db_peek', 'ruled');
  await editor.notification('Waiting: Run peek').waitFor();
  expect(await elicitation().count()).toBe(0);
  await editor.review('Run peek', 'Allow Once');
  await shown(editor.answers.last()).toContain('Relayed {"text":"ruled"}');
  await editor.set('patchbay.askTools', undefined);
});

it('gives a model images and resources in its own part types', async () => {
  expect(await editor.callAsModel('mcp__db__draw')).toBe('[image/png]');
  expect(await editor.invokeTool('patchbay_readResource', { server: 'db' })).toContain('db://schema');
  expect(await editor.invokeTool('patchbay_readResource', { server: 'db', uri: 'db://schema' })).toContain(
    'Two tables.',
  );
});

it('follows rules and settings', async () => {
  await editor.set('patchbay.disallowedTools', ['mcp__db__peek']);
  await expect.poll(offered).toEqual(['draw', 'echo']);
  await editor.set('patchbay.pinnedTools', ['mcp__db__echo']);
  await editor.set('patchbay.toolSearch', 'on');
  await expect
    .poll(() => namesUnder('mcp_patchbay_'))
    .toEqual(['callTool', 'db_echo', 'readResource', 'searchTools']);
  await shown(await editor.tooltipOf(editor.page.locator('[id="patchbay.mcp-patchbay.patchbay"]'))).toMatch(
    /In all 2 tools, ~\d+ tokens \(estimate\).*Models get 1 directly/,
  );
});

it("restores them, and the editor's copy then has the denied tool", async ({ skip }) => {
  if (!runsTheFile) skip('This editor ignores .mcp.json.');
  const ended = editor.execute('patchbay.restoreEditorCopies');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await ended;
  await editor.startEditorServers('db');
  await expect.poll(() => namesUnder('mcp_scripted_')).toContain('erase');
});

it('has a command that works from any folder, and whose session outlasts a reload', async ({ skip }) => {
  skip(process.platform !== 'linux', 'The command is read from /proc.');
  await editor.startEditorServers('patchbay');
  const host = await editor.evaluate(() => process.pid);
  const [command, ...args] = readFileSync(`/proc/${host}/task/${host}/children`, 'utf8')
    .trim()
    .split(' ')
    .map((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').split('\0').slice(0, -1))
    .find((words) => words.includes('serve'))!;
  const env = { HOME: editor.home.path, CLAUDE_CONFIG_DIR: editor.home.file('.claude') };
  const { text } = await connectClient(
    new StdioClientTransport({ command, args, env, cwd: editor.home.path }),
  );
  const register = () =>
    editor.evaluate(
      ({ api }) => void api.registerServer({ name: 'here', tools: { run: { handler: () => 'ran' } } }),
    );
  const found = () => text('searchTools', { query: '' });
  await register();
  expect(await found()).toContain('here: run');
  await editor.reload();
  await expect.poll(found).toMatch(/on 1 server/);
  expect(await text('db_echo', { text: 'still' })).toBe('{"text":"still"}');
  await expect.poll(() => editor.evaluate(({ extension }) => extension.isActive)).toBe(true);
  await register();
  await expect.poll(found).toContain('here: run');
});
