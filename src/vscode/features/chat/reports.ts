import type * as vscode from 'vscode';
import {
  annotationLabels,
  isShownTo,
  count,
  oneLine,
  summaryOf,
  troubleOf,
  type CallOrigin,
  type CatalogTool,
} from '../../../core';
import type { Services } from '../../services';
import { allPrompts } from '../../ui/pickers/prompt-arguments';
import { literal } from '../../ui/plain-text';

type Needs = Pick<Services, 'permissions' | 'resources' | 'servers' | 'toolbox'>;

const maxListed = 100;
const maxFound = 10;

const cell = (text: string | undefined, length = 120): string => literal(oneLine(text ?? '', length));

function item(name: string, ...details: (string | undefined)[]): string {
  const shown = details.flatMap((detail) => (detail ? cell(detail, 300) : []));
  return `- **${cell(name)}**${shown.length > 0 ? `: ${shown.join(' · ')}` : ''}`;
}

export function showStatus(services: Needs, stream: vscode.ChatResponseStream): void {
  const { all } = services.servers;
  if (all.length === 0) {
    stream.markdown('No MCP server is configured.');
    stream.button({ title: 'Add Server…', command: 'patchbay.addServer' });
    return;
  }
  stream.markdown(
    all.map((server) => item(server.id, summaryOf(server, services), troubleOf(server))).join('\n'),
  );
  if (all.some(({ block }) => block?.kind === 'unapproved'))
    stream.button({ title: 'Approve Servers…', command: 'patchbay.approveServers' });
}

export async function showTools(
  query: string,
  origin: CallOrigin,
  { toolbox }: Needs,
  stream: vscode.ChatResponseStream,
): Promise<void> {
  const found = await (query ? toolbox.search(query, maxFound, origin) : toolbox.listAll(origin));
  const tools = found.filter((tool) => isShownTo(origin.caller, tool));
  if (tools.length === 0) {
    stream.markdown(
      query
        ? 'No tool matches that.'
        : 'No tool is on offer. `/status` shows what each server is waiting for.',
    );
    return;
  }
  const line = (tool: CatalogTool): string =>
    item(tool.fullName, oneLine(tool.description ?? '', 120), annotationLabels(tool).join(', '));
  stream.markdown(tools.slice(0, maxListed).map(line).join('\n'));
  if (tools.length > maxListed)
    stream.markdown(
      `\n\nAnd ${count(tools.length - maxListed, 'more tool')}. Add words after \`/tools\` to search.`,
    );
}

export function showPrompts(services: Needs, stream: vscode.ChatResponseStream): void {
  const lines = allPrompts(services).map(({ server, prompt }) =>
    item(
      `${server.id}/${prompt.name}`,
      prompt.description,
      prompt.arguments?.map(({ name }) => `${name}=…`).join(' '),
    ),
  );
  stream.markdown(
    lines.length > 0
      ? `Name one after \`/prompt\`:\n\n${lines.slice(0, maxListed).join('\n')}`
      : 'No server offers a prompt.',
  );
}
