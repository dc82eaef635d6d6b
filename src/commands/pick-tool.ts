import * as vscode from 'vscode';
import type { CatalogTool } from '../core/catalog/tool';
import type { Patchbay } from '../core/patchbay';
import { tell } from '../host/dialogs';
import { livePick } from '../host/live-pick';
import { plain } from '../host/plain';
import { verdictLabels } from '../views/cards';
import { ToolNode } from '../views/nodes';

const maxShown = 200;
const maxFound = 30;

function explainNoTools({ servers }: Patchbay): void {
  const run = (command: string) => () => vscode.commands.executeCommand(command);
  if (servers.all.length === 0)
    tell('There is no MCP server yet.', { 'Add Server…': run('patchbay.addServer') });
  else if (servers.all.some(({ status }) => status === 'pending-approval'))
    tell('No tool is available until you approve a server.', { 'Approve…': run('patchbay.approveServers') });
  else
    tell('No tool is available. The MCP view says why.', { 'Show Servers': run('patchbay.servers.focus') });
}

/** The tool that was clicked, or one picked through the search that models use. */
export async function pickTool(
  target: unknown,
  title: string,
  bay: Patchbay,
  { withDenied = false } = {},
): Promise<ToolNode> {
  if (target instanceof ToolNode) return target;
  const { servers, toolbox, policy, history } = bay;
  const choices = (): CatalogTool[] =>
    withDenied ? servers.all.flatMap(({ tools }) => tools) : toolbox.offered;
  const listing = toolbox.complete();
  if (choices().length === 0) {
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Listing tools' },
      () => listing,
    );
  }
  if (choices().length === 0) {
    explainNoTools(bay);
    throw new vscode.CancellationError();
  }

  const recent = history.calls
    .filter(({ caller }) => caller === 'user')
    .flatMap(({ name }) => servers.findTool(name)?.tool ?? []);
  const itemsOf = (query: string, found: CatalogTool[]): (vscode.QuickPickItem & { node: ToolNode })[] => {
    const all = new Set(choices());
    const named = [...recent, ...all].filter(
      (tool) => all.has(tool) && tool.fullName.toLowerCase().includes(query.toLowerCase()),
    );
    return [...new Set([...found, ...named])].slice(0, maxShown).map((tool) => {
      const server = servers.get(tool.serverId);
      const description = `${plain(server.id)} · ${verdictLabels[policy.decide(server, tool).verdict]}`;
      return {
        label: plain(tool.name),
        description,
        detail: plain(tool.description ?? '', 200),
        node: new ToolNode(server, tool),
      };
    });
  };
  const picked = await livePick({
    title,
    placeholder: 'Search by name, or by what the tool does',
    now: (query) => itemsOf(query, []),
    later: async (query) =>
      itemsOf(query, await listing.then(() => (query === '' ? [] : toolbox.search(query, maxFound)))),
  });
  return picked.node;
}
