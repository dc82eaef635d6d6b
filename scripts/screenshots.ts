// Photographs each screen of the packaged extension in both themes, and copies the README's pictures into docs/.
import './scratch-home';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { launchEditor } from '../test/editor/support/editor';
import { setup } from '../test/editor/support/extensions';
import { payloads } from '../test/support/hook-payloads';
import { Project } from '../test/support/project';
import { root } from './programs';

const folder = join(root, '.cache/screenshots');
const home = new Project(process.env.HOME);
symlinkSync(join(root, 'node_modules'), home.file('node_modules'), 'junction');
const project = new Project(home.file('my-project'));
cpSync(join(root, 'examples'), project.path, { recursive: true });

await setup();
const editor = await launchEditor({ path: project.path });
const { page, panel } = editor;

async function shoot(name: string) {
  for (const theme of ['Dark', 'Light'] as const) {
    await editor.setTheme(theme);
    // Webviews and token colours follow the theme a moment later.
    await page.waitForTimeout(1000);
    await page.screenshot({ path: join(folder, `${name}-${theme.toLowerCase()}.png`) });
  }
}

try {
  await editor.open(project.file('.mcp.json'));
  await editor.showView();
  await editor.notification('not guarded').waitFor();
  await shoot('unguarded');
  await editor.execute('notifications.clearAll');
  await editor.inline(editor.row('notes'), 'Approve Servers');
  await editor.dialog.waitFor();
  await shoot('approval');
  await editor.confirm('Approve', 'Approve');
  await editor.inline(editor.row('everything'), 'Approve Servers');
  await editor.confirm('Approve', 'Approve');
  await editor.row('everything').getByText('idle ·').waitFor();

  const { mcpServers } = JSON.parse(project.read('.mcp.json'));
  project.servers({
    ...mcpServers,
    tracker: { type: 'http', url: 'https://tracker.example/mcp', header: { 'X-Team': 'web' } },
  });
  await editor.unfold('everything');
  await editor.lens('needs approval').waitFor();
  await page.locator('.squiggly-warning').first().waitFor();
  await editor.placeCursor('"header"');
  await page.keyboard.press('Control+.');
  await page.getByText('Change to "headers"').waitFor();
  await shoot('editing');
  await editor.tidy();
  project.servers(mcpServers);

  await editor.row('get-structured-content').click();
  await panel.getByLabel('location').selectOption({ label: 'Chicago' });
  await page.keyboard.press('Control+Enter');
  await panel.getByText('Succeeded').waitFor();
  await shoot('tool');

  const call = editor.callAsModel('mcp__notes__write_file', {
    path: 'notes/launch.md',
    content: 'We ship on Monday.',
  });
  await editor.notification('Waiting').waitFor();
  await shoot('waiting');
  await editor.openReview('write_file');
  await shoot('prompt');
  await editor.chooseOnPage('Refuse');
  await call;
  await editor.tidy();

  await editor.command('Patchbay: Run Tool…');
  await editor.type('Run Tool', 'read a file');
  await shoot('picker');
  await editor.tidy();

  await page.keyboard.press('F1');
  await editor.type('', '>Patchbay: ');
  await editor.choice('Patchbay: Add Server…').waitFor();
  await shoot('palette');
  await editor.tidy();

  await editor.command('Patchbay: Set Tool Permission…');
  await editor.search('Search by name', 'write_file', 'write_file');
  await editor.choice('Deny').waitFor();
  await shoot('permission');
  await editor.pick('Ask');
  await editor.focusedBox('Where to keep the rule');
  await shoot('rule-place');
  await editor.tidy();

  await editor.command('Patchbay: Show Extension Log');
  await page.locator('.panel .view-lines', { hasText: 'approve' }).waitFor();
  await shoot('log');
  await editor.tidy();

  await editor.contextMenu(editor.row('everything'), 'Check Server');
  await shoot('check');
  await editor.tidy();

  await editor.row('Guard it in every project', 'Agents').click();
  await editor.notification('is guarded').waitFor();
  const { command } = JSON.parse(editor.home.read('.copilot/hooks/mcp-patchbay.json')).hooks.PreToolUse[0];
  for (const name of ['everything-get-env', 'notes-read_text_file']) {
    const input = JSON.stringify(payloads.copilot(project.path, name, { path: 'notes/launch.md' }));
    execFileSync('/bin/sh', ['-c', command], { input, env: { HOME: editor.home.path } });
  }
  await editor.row('notes: read_text_file', 'History').waitFor();
  await shoot('agents');
  await editor.inline(editor.row('notes: read_text_file', 'History'), 'Write a Rule…');
  await editor.choice('Deny').waitFor();
  await shoot('write-rule');
  await editor.tidy();
  await editor.command('Patchbay: Guard Agent…');
  await editor.choice('Claude Code').waitFor();
  await shoot('guard-agent');
  await editor.tidy();
  await editor.row('Connect it in this project', 'Agents').first().click();
  await editor.tooltipOf(editor.row(/^May run/, 'Agents'));
  await shoot('connected');
  await editor.inline(editor.row('Copilot', 'Agents'), 'Disconnect');
  await editor.notification('its own copies again').waitFor();
  await editor.tidy();

  await editor.open(project.file('smoke.mcp-calls.json'));
  await editor.newChat();
  await editor.evaluate(({ model }) => {
    model.replies = [
      [{ call: 'patchbay_searchTools', input: { query: 'add numbers' } }],
      [{ call: 'patchbay_callTool', input: { name: 'mcp__everything__get-env' } }],
      ['A rule denies that tool.'],
    ];
  });
  await editor.say('@mcp /status');
  await editor.answers.getByText('everything').waitFor();
  await editor.idleChat();
  await editor.say('@mcp show the environment');
  await editor.answers.getByText('A rule denies that tool.').waitFor();
  await editor.execute('notifications.clearAll');
  await shoot('chat');

  await editor.idleChat();
  await editor.evaluate(({ model }) => {
    const input = { name: 'mcp__notes__write_file', arguments: { path: 'notes/a.md', content: 'Ship it.' } };
    model.replies = [[{ call: 'patchbay_callTool', input }]];
  });
  await editor.say('@mcp write that down');
  await editor.answers.getByRole('button', { name: 'Refuse' }).waitFor();
  await shoot('chat-question');
} finally {
  await editor.close();
}

for (const [, name] of readFileSync(join(root, 'README.md'), 'utf8').matchAll(/docs\/images\/([\w.-]+)/g))
  cpSync(join(folder, name), join(root, 'docs/images', name));
