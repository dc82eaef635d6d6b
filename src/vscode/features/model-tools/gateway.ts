import { join } from 'node:path';
import * as vscode from 'vscode';
import {
  coalesce,
  gatewayName,
  lazy,
  loadGateway,
  loadGatewayListing,
  loadWindowChannel,
  logged,
  type Gateway,
  type WindowChannel,
} from '../../../core';
import { registerIfOffered } from '../../adapters/optional-api';
import type { Services } from '../../services';
import { tell } from '../../ui/notifications';

export type Needs = Pick<
  Services,
  | 'config'
  | 'context'
  | 'host'
  | 'mask'
  | 'modelTools'
  | 'onChange'
  | 'permissions'
  | 'resources'
  | 'servers'
  | 'stateFolder'
  | 'toolbox'
>;

const toldKey = 'told.gatewayPrompt';

/**
 * The editor's chat shows nothing for a form without fields. Before 1.125 any form takes the focus from a file,
 * where a digit and a space would then allow a call.
 */
function showsForm(client: string, fields: number): boolean {
  return client !== vscode.env.appName || (fields > 0 && Number(vscode.version.split('.')[1]) >= 125);
}

/** The Copilot harness copies it to a file, never resolves it, and starts it in a folder of its own. */
function definitionOf(
  { config, host }: Needs,
  stateFolder: string,
  version: string,
): vscode.McpServerDefinition {
  const [folder = host.home] = config.current.workspace.folders;
  const args = [join(host.programFolder, 'cli.cjs'), 'serve', '--workspace', folder];
  const env = { ELECTRON_RUN_AS_NODE: '1', PATCHBAY_HOME: stateFolder };
  return new vscode.McpStdioServerDefinition(gatewayName, process.execPath, args, env, version);
}

/** Lets `serve` attach to this window, and offers that program to the editor as an MCP server. */
export function registerGateway(services: Needs): vscode.Disposable {
  const { context, config, host, servers } = services;
  const stateFolder = services.stateFolder();
  if (stateFolder === undefined) return vscode.Disposable.from();
  const changed = new vscode.EventEmitter<void>();
  let loaded: Gateway | undefined;
  const gateway = lazy(
    async () =>
      (loaded = new (await loadGateway()).Gateway(services, await services.modelTools(), showsForm)),
  );
  let opening: Promise<WindowChannel> | undefined;

  const publish = async (): Promise<void> => {
    if (!opening && servers.all.length === 0) return;
    opening ??= loadWindowChannel().then(({ WindowChannel }) => new WindowChannel(stateFolder, gateway));
    await (await opening).publish(config.current.workspace.folders, host.home);
  };
  const currentVersion = async (): Promise<string | undefined> => {
    await publish().catch(logged('Agents cannot attach to this window'));
    return servers.all.length > 0 ? (await loadGatewayListing()).listingVersion(services) : undefined;
  };
  let version: string | undefined;
  // A client hears of changes in its session. A new version would restart the editor's in the middle of a call.
  const isInUse = (): boolean => version !== undefined && loaded?.hasClient(vscode.env.appName) === true;
  const refresh = coalesce(200, () => {
    void currentVersion().then((current) => !isInUse() && current !== version && changed.fire());
  });
  refresh();

  const provider: vscode.McpServerDefinitionProvider = {
    onDidChangeMcpServerDefinitions: changed.event,
    async provideMcpServerDefinitions() {
      if (!isInUse()) version = await currentVersion();
      return version === undefined ? [] : [definitionOf(services, stateFolder, version)];
    },
    resolveMcpServerDefinition(definition) {
      if (context.globalState.get(toldKey)) return definition;
      void context.globalState.update(toldKey, true);
      tell(
        `When VS Code asks before it runs a tool of "${gatewayName}", it is safe to always allow that server. Your Patchbay rules still decide every call.`,
      );
      return definition;
    },
  };
  return vscode.Disposable.from(
    registerIfOffered('MCP servers from extensions', () =>
      vscode.lm.registerMcpServerDefinitionProvider(gatewayName, provider),
    ),
    changed,
    refresh,
    services.onChange(['config', 'server', 'permissions'], refresh),
    new vscode.Disposable(() => opening?.then((open) => open.close())),
  );
}
