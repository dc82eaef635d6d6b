import * as vscode from 'vscode';
import type { CatalogTool } from '../../../core';
import type { Services } from '../../services';
import { verdictLabels } from '../tooltips';
import { byUser, ToolTarget } from '../commands/targets';
import { tell } from '../notifications';
import { plain } from '../plain-text';
import { livePick } from './live-pick';

type Needs = Pick<Services, 'history' | 'permissions' | 'servers' | 'toolbox'>;

const maxShown = 200;
const maxFound = 30;

function explainNoTools({ servers }: Needs): void {
  const run = (command: string) => () => vscode.commands.executeCommand(command);
  if (servers.all.length === 0)
    tell('There is no MCP server yet.', { 'Add Server…': run('patchbay.addServer') });
  else if (servers.all.some(({ status }) => status === 'pending-approval'))
    tell('No tool is available until you approve a server.', { 'Approve…': run('patchbay.approveServers') });
  else
    tell('No tool is available. The MCP view says why.', { 'Show Servers': run('patchbay.servers.focus') });
}

/** The tools whose full name holds the query: first those of exactly that name, then those that start with it. */
function byName(tools: readonly CatalogTool[], query: string): CatalogTool[] {
  const wanted = query.toLowerCase();
  const rankOf = (tool: CatalogTool): number => {
    const name = tool.name.toLowerCase();
    const isExact = name === wanted || tool.fullName === query;
    return [isExact, name.startsWith(wanted), name.includes(wanted), true].indexOf(true);
  };
  return tools
    .filter(({ name, fullName }) => `${name}\n${fullName}`.toLowerCase().includes(wanted))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, maxShown);
}

/** The tool that was clicked, or one picked through the search that models use. */
export async function pickTool(
  target: unknown,
  title: string,
  services: Needs,
  { withDenied = false, takesUnseen = false } = {},
): Promise<ToolTarget> {
  if (target instanceof ToolTarget) return target;
  const { servers, toolbox, permissions, history } = services;
  const choices = (): readonly CatalogTool[] =>
    withDenied ? servers.all.flatMap(({ tools }) => tools) : toolbox.offered;
  const listing = toolbox.listAll(byUser);
  if (choices().length === 0) {
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Listing tools' },
      () => listing,
    );
  }
  if (choices().length === 0) {
    explainNoTools(services);
    throw new vscode.CancellationError();
  }

  const recent = history.calls
    .filter(({ caller }) => caller === 'user')
    .flatMap(({ name }) => toolbox.find(name)?.tool ?? []);
  const itemOf = (tool: CatalogTool): vscode.QuickPickItem & { target: ToolTarget } => {
    const server = servers.get(tool.serverId);
    return {
      label: plain(tool.name),
      description: `${plain(server.id)} · ${verdictLabels[permissions.decide(server, tool).verdict]}`,
      detail: plain(tool.description ?? '', 200),
      target: new ToolTarget(server, tool),
    };
  };
  const named = (query: string): CatalogTool[] => {
    const all = new Set(choices());
    return byName([...new Set([...recent.filter((tool) => all.has(tool)), ...all])], query);
  };
  const picked = await livePick({
    title,
    placeholder: 'Search by name, or by what the tool does',
    takesUnseen,
    itemsFor: (text) => named(text.trim()).map(itemOf),
    async moreFor(text, signal) {
      const query = text.trim();
      const shown = new Set(named(query).map(({ fullName }) => fullName));
      await listing;
      const found = query === '' ? [] : await toolbox.search(query, maxFound, { ...byUser, signal });
      return [...new Set([...named(query), ...found])]
        .filter(({ fullName }) => !shown.has(fullName))
        .map(itemOf);
    },
  });
  return picked.target;
}
