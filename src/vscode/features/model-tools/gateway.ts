import * as vscode from 'vscode';
import { coalesce, gatewayName, loadGateway, loadGatewayListing, type Gateway } from '../../../core';
import type { Services } from '../../services';
import { tell } from '../../ui/notifications';

export type Needs = Pick<
  Services,
  | 'config'
  | 'context'
  | 'host'
  | 'modelTools'
  | 'onChange'
  | 'permissions'
  | 'resources'
  | 'servers'
  | 'toolbox'
>;

const toldKey = 'told.gatewayPrompt';

/** The editor keys its cache of tools by this address, and the real one changes with every window. */
const placeholder = vscode.Uri.parse('http://127.0.0.1/patchbay');

/** Before 1.125 the chat's question form takes the focus from a file, where a digit and a space would then allow a call. */
const mayElicit = Number(vscode.version.split('.')[1]) >= 125;

/** Offers the gateway to the editor as an MCP server. Nothing listens until the editor starts it. */
export function registerGateway(services: Needs): vscode.Disposable {
  const { context } = services;
  const changed = new vscode.EventEmitter<void>();
  let loading: Promise<Gateway> | undefined;
  let gateway: Gateway | undefined;

  const currentVersion = async (): Promise<string | undefined> =>
    services.servers.all.length > 0 ? (await loadGatewayListing()).listingVersion(services) : undefined;
  let version: string | undefined;
  // A connected editor hears of changes on its stream. A new version would restart it in the middle of a call.
  const refresh = coalesce(200, () => {
    if (gateway?.hasSession) return;
    void currentVersion().then((current) => current !== version && changed.fire());
  });

  const tellOnce = (): void => {
    if (context.globalState.get(toldKey)) return;
    void context.globalState.update(toldKey, true);
    tell(
      `When VS Code asks before it runs a tool of "${gatewayName}", it is safe to always allow that server. Your Patchbay rules still decide every call.`,
    );
  };

  const provider = vscode.lm.registerMcpServerDefinitionProvider(gatewayName, {
    onDidChangeMcpServerDefinitions: changed.event,
    async provideMcpServerDefinitions() {
      if (!gateway?.hasSession) version = await currentVersion();
      return version === undefined
        ? []
        : [new vscode.McpHttpServerDefinition(gatewayName, placeholder, {}, version)];
    },
    async resolveMcpServerDefinition() {
      gateway = await (loading ??= loadGateway().then(
        async ({ Gateway }) => new Gateway(services, await services.modelTools(), { mayElicit }),
      ));
      const { url, headers } = await gateway.start();
      tellOnce();
      return new vscode.McpHttpServerDefinition(gatewayName, vscode.Uri.parse(url), headers, version);
    },
  });
  const closing = new vscode.Disposable(() => loading?.then((loaded) => loaded.close()));
  return vscode.Disposable.from(
    provider,
    changed,
    refresh,
    services.onChange(['config', 'server', 'permissions'], refresh),
    closing,
  );
}
