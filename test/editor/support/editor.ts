import { cpSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { installExtensions, serveEditor } from '../../../scripts/code-server';
import { launchChromium } from '../../support/chromium';
import { Project } from '../../support/project';
import { Driver } from './driver';
import { extensionsFolder } from './extensions';
import { Workbench } from './workbench';

export interface EditorOptions {
  /** A folder, or a .code-workspace file. */
  path: string;
  settings?: object;
  env?: Record<string, string>;
  /** Files of the user's own, by their path from the home folder. */
  homeFiles?: Record<string, unknown>;
  restricted?: boolean;
  extensions?: string[];
}

export const approveAll = { '.claude/settings.json': { enableAllProjectMcpServers: true } };

const quietSettings = {
  'chat.disableAIFeatures': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  // A tooltip would cover the row that a test clicks next.
  'workbench.hover.delay': 1_000_000,
  'workbench.reduceMotion': 'on',
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const themes = {
  Light: ['Light Modern', 'vs'],
  Dark: ['Dark Modern', 'vs-dark'],
  'High Contrast': ['Default High Contrast', 'hc-black'],
};

/** A real editor with the packaged extension, a home folder of its own, and a browser that shows it. */
export class Editor extends Workbench {
  constructor(
    page: Page,
    private readonly driver: Driver,
    readonly home: Project,
    readonly close: () => Promise<void>,
  ) {
    super(page);
  }

  /** Runs a function in the extension host. */
  evaluate: Driver['evaluate'] = (run, argument) => this.driver.evaluate(run, argument);

  /** Runs a command as code would, and waits for it to end. */
  execute(command: string, ...args: unknown[]) {
    return this.evaluate(
      ({ vscode }, [name, ...rest]) => vscode.commands.executeCommand(name as string, ...rest),
      [command, ...args],
    );
  }

  caughtUp() {
    // Messages keep their order both ways, and a picker sends its changes on a timer.
    return this.evaluate(async ({ vscode }) => {
      await vscode.commands.executeCommand('noop');
      await new Promise((resolve) => setTimeout(resolve));
      await vscode.commands.executeCommand('noop');
    });
  }

  async open(path: string) {
    await this.evaluate(
      async ({ vscode }, file) =>
        void (await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false })),
      path,
    );
  }

  async set(name: string, value: unknown) {
    await this.evaluate(
      ({ vscode }, [key, given]) =>
        vscode.workspace.getConfiguration().update(key as string, given ?? undefined, true),
      [name, value],
    );
  }

  async statuses() {
    const servers = await this.evaluate(async ({ extension }) => (await extension.activate()).getStatus());
    return Object.fromEntries(servers.map(({ id, status }) => [id, status]));
  }

  /** The text of a result, or of the refusal, as a model gets it from a tool of the editor. */
  invokeTool(name: string, input: object) {
    return this.evaluate(
      async ({ vscode }, call) => {
        const { content } = await vscode.lm.invokeTool(call.name, {
          input: call.input,
          toolInvocationToken: undefined,
        });
        return content
          .map((part) =>
            part instanceof vscode.LanguageModelTextPart
              ? part.value
              : `[${(part as { mimeType: string }).mimeType}]`,
          )
          .join('\n');
      },
      { name, input },
    );
  }

  callAsModel(name: string, args: object = {}) {
    return this.invokeTool('patchbay_callTool', { name, arguments: args });
  }

  /** Every diagnostic of a file, the editor's own too, as "code: the text that it marks". */
  diagnostics(path: string) {
    return this.evaluate(async ({ vscode }, file) => {
      const document = await vscode.workspace.openTextDocument(file);
      // Newer editors mark each variable of a root .mcp.json as unknown to them, with no source.
      return vscode.languages
        .getDiagnostics(document.uri)
        .filter(({ source }) => source)
        .map(({ code, source, range }) => {
          const label = source === 'patchbay' ? (code as { value: string }).value : source;
          return `${label}: ${document.getText(range)}`;
        });
    }, path);
  }

  /** Puts the cursor into a text of the open file, and takes a quick fix there as a user does. */
  async quickFix(text: string, title: string) {
    await this.renewGroup();
    await this.placeCursor(text);
    const { keyboard } = this.page;
    const bulb = this.page
      .locator('.lightBulbWidget, .glyph-margin-widgets [class*=codicon-gutter-lightbulb]')
      .filter({ visible: true });
    const fix = this.page.locator('.action-widget .monaco-list-row.focused', { hasText: title });
    const ask = async () => {
      await keyboard.press('Escape');
      // The editor looks for fixes when the cursor moves, and draws the bulb only if it has the focus just then.
      // The cursor may have been in its place already, as at the start of a file.
      await this.page.locator('.part.editor .monaco-editor.focused').waitFor();
      await keyboard.press('ArrowRight');
      await keyboard.press('ArrowLeft');
      // That look would cancel one that is asked for meanwhile.
      await bulb.waitFor({ timeout: 10_000 });
      await keyboard.press('Control+.');
      await fix.waitFor({ timeout: 10_000 });
    };
    // So would a new look after late diagnostics, of which nothing tells. A user tries again.
    await ask().catch(ask).catch(ask);
    await this.page.keyboard.press('Enter');
  }

  /**
   * Moves every tab into a new group. A group that closed a file with a bulb in its gutter goes on updating that
   * bulb, and draws none in the next file.
   */
  private async renewGroup() {
    await this.evaluate(async ({ vscode: { commands, window } }) => {
      const { document } = window.activeTextEditor!;
      await commands.executeCommand('workbench.action.newGroupRight');
      await commands.executeCommand('workbench.action.joinAllGroups');
      await window.showTextDocument(document);
    });
  }

  async placeCursor(text: string) {
    await this.evaluate(async ({ vscode }, wanted) => {
      const { document } = vscode.window.activeTextEditor!;
      // A file that was rewritten shows its earlier text for a moment. Reading it again moves the cursor and breakpoints.
      for (;;) {
        const saved = await vscode.workspace.decode(await vscode.workspace.fs.readFile(document.uri));
        const text = document.getText();
        if ((document.isDirty || text === saved) && text.includes(wanted)) break;
        await new Promise((resolve) => vscode.workspace.onDidChangeTextDocument(resolve));
      }
      const at = document.positionAt(document.getText().indexOf(wanted));
      await vscode.window.showTextDocument(document, { selection: new vscode.Range(at, at) });
    }, text);
  }

  activeDocument() {
    return this.evaluate(({ vscode }) => {
      const document = vscode.window.activeTextEditor?.document;
      return { text: document?.getText(), language: document?.languageId };
    });
  }

  tabs() {
    return this.evaluate(({ vscode }) =>
      vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)),
    );
  }

  async newChat() {
    await this.evaluate(({ vscode }) => vscode.lm.selectChatModels().then(() => undefined));
    await this.execute('workbench.action.chat.open');
    await this.execute('workbench.action.chat.newChat');
    await this.execute('workbench.action.chat.changeModel', {
      vendor: 'scripted',
      id: 'scripted',
      family: 'scripted',
    });
  }

  /** Has the editor start its MCP servers, as a chat message would, once its own list of them has this one. */
  async startEditorServers(awaited: string) {
    await this.command('MCP: List Servers');
    await this.choice(awaited).waitFor();
    await this.page.keyboard.press('Escape');
    await this.execute('workbench.mcp.startServer', '*', { waitForLiveTools: true });
  }

  /** What the extension has written to its log, in each start of the extension host. */
  extensionLog() {
    const folder = this.home.file('editor/logs');
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => basename(path) === 'Patchbay.log')
      .sort()
      .map((path) => readFileSync(join(folder, path), 'utf8'))
      .join('');
  }

  /** Rests the pointer on something, and gives the tooltip that appears. */
  async tooltipOf(target: Locator) {
    await this.set('workbench.hover.delay', 0);
    // A tooltip comes only when the pointer enters.
    await this.page.mouse.move(0, 0);
    await target.hover();
    const tooltip = this.page.locator('.monaco-hover:visible');
    await tooltip.waitFor();
    await this.set('workbench.hover.delay', quietSettings['workbench.hover.delay']);
    return tooltip;
  }

  async reload() {
    const started = this.driver.nextHost();
    await this.page.reload();
    await started;
    await this.recoverFolders();
  }

  /** In a browser, the editor may lose the folders of a workspace file that is new to it, until it loads again. */
  async recoverFolders() {
    const areLost = await this.evaluate(
      ({ vscode: { workspace } }) => !!workspace.workspaceFile && !workspace.workspaceFolders?.length,
    );
    if (areLost) await this.reload();
  }

  async closeFolder() {
    const started = this.driver.nextHost();
    await this.page.goto(`${new URL(this.page.url()).origin}/?ew=true`);
    await started;
  }

  /** Closes what a test left open. */
  async tidy() {
    await this.page.keyboard.press('Escape');
    await this.evaluate(async ({ vscode }) => {
      const run = vscode.commands.executeCommand;
      for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
        await vscode.window.showTextDocument(document);
        await run('workbench.action.revertAndCloseActiveEditor');
      }
      for (const name of [
        'notifications.clearAll',
        'workbench.action.closeAllEditors',
        'workbench.action.closePanel',
      ])
        await run(name);
    });
    await this.caughtUp();
  }

  async setTheme(kind: keyof typeof themes) {
    const [name, className] = themes[kind];
    await this.set('workbench.colorTheme', name);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }
}

export async function launchEditor(options: EditorOptions) {
  const home = new Project(mkdtempSync(join(process.env.HOME!, 'home-')));
  home.write('editor/User/settings.json', { ...quietSettings, ...options.settings });
  for (const [path, content] of Object.entries(options.homeFiles ?? {})) home.write(path, content);
  const driver = new Driver();
  const port = await driver.listen();
  const env = {
    ...process.env,
    ...options.env,
    HOME: home.path,
    CLAUDE_CONFIG_DIR: home.file('.claude'),
    PATCHBAY_DRIVER_PORT: String(port),
  };
  const profile = { userData: home.file('editor'), extensions: extensionsFolder, env };
  if (options.extensions) {
    cpSync(extensionsFolder, (profile.extensions = home.file('extensions')), { recursive: true });
    await installExtensions(profile, options.extensions);
  }

  const server = await serveEditor(profile, [
    '--auth',
    'none',
    ...(options.restricted ? [] : ['--disable-workspace-trust']),
  ]);
  const browser = await launchChromium();
  const close = async () => {
    await browser.close();
    await server.stop();
    driver.close();
  };
  try {
    const page = await browser.newPage({
      viewport: { width: 1280, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await Promise.all([driver.nextHost(), page.goto(server.urlOf(options.path))]);
    const editor = new Editor(page, driver, home, close);
    await editor.recoverFolders();
    return editor;
  } catch (error) {
    await close();
    throw error;
  }
}
