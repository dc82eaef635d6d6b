import { existsSync, readdirSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { isFileSandbox } from '../config/entries/file-sandbox';
import {
  findServerMap,
  isServer,
  isWrapper,
  looksLikeServer,
  wrapperKey,
} from '../config/entries/server-map';
import type { Environment } from '../config/entries/variables';
import { childOf, nodeAt, valueOf, type JsonNode, type Property } from '../config/jsonc/nodes';
import { describeFault } from '../config/jsonc/syntax';
import { endOf, positionOf, type Span } from '../config/jsonc/text';
import { readTree, SyntaxFault } from '../config/jsonc/tree';
import { log } from '../log';
import { combine, draftFailure, draftFromJson, type Drafts } from './draft';

export interface ImportLocation {
  client: string;
  path: string;
}

interface HostInfo {
  folders: readonly string[];
  home: string;
  env: Environment;
  platform: string;
}

/** Windows gives an app that was installed as a package its own copy of the roaming folder. */
function packagedClaudeFolders({ home, env }: HostInfo): string[] {
  const packages = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Packages');
  try {
    return (existsSync(packages) ? readdirSync(packages) : [])
      .filter((name) => /^(?:Anthropic\w*\.)?Claude\w*_/i.test(name))
      .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'));
  } catch (error) {
    log.debug(`${packages} cannot be listed`, error);
    return [];
  }
}

/** Where other clients keep their servers. The files need not exist. */
export function importLocations(host: HostInfo): ImportLocation[] {
  const { folders, home, env, platform } = host;
  const paths = platform === 'win32' ? win32 : posix;
  const at = (client: string, ...parts: string[]): ImportLocation => ({ client, path: paths.join(...parts) });
  let applications = env.XDG_CONFIG_HOME || paths.join(home, '.config');
  if (platform === 'win32') applications = env.APPDATA || paths.join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') applications = paths.join(home, 'Library', 'Application Support');
  return [
    ...folders.map((folder) => at('VS Code (workspace)', folder, '.vscode', 'mcp.json')),
    at('VS Code (user)', applications, 'Code', 'User', 'mcp.json'),
    at('VS Code Insiders (user)', applications, 'Code - Insiders', 'User', 'mcp.json'),
    ...folders.map((folder) => at('Copilot (workspace)', folder, '.github', 'mcp.json')),
    at('Copilot (user)', env.COPILOT_HOME || paths.join(home, '.copilot'), 'mcp-config.json'),
    ...folders.map((folder) => at('Cursor (workspace)', folder, '.cursor', 'mcp.json')),
    at('Cursor (user)', home, '.cursor', 'mcp.json'),
    ...(platform === 'win32' ? packagedClaudeFolders(host) : []).map((folder) => ({
      client: 'Claude Desktop',
      path: join(folder, 'claude_desktop_config.json'),
    })),
    at('Claude Desktop', applications, 'Claude', 'claude_desktop_config.json'),
    at('Windsurf', home, '.codeium', 'windsurf', 'mcp_config.json'),
  ];
}

const copilotFile = /[\\/](?:mcp-config|\.github[\\/]mcp)\.json$/;

/** Converts another client's file, a map of servers or a single entry. `path` is the file that held the text. */
export function importServers(text: string, path = ''): Drafts {
  const tree = readTree(text);
  if (tree instanceof SyntaxFault) {
    const { at, message } = describeFault(text, tree);
    return draftFailure(`Syntax error at ${positionOf(text, at.offset)}. ${message}`);
  }
  const { root } = tree;
  // VS Code's settings.json keeps its servers under "mcp".
  const holder = nodeAt(root, ['mcp', 'servers']) ? childOf(root, 'mcp') : root;
  const inputs = childOf(holder, 'inputs');
  const declaredInputs = inputs && valueOf(inputs);
  const map = findServerMap(root, { format: 'mcp-json', pointer: [wrapperKey] });
  const isOneEntry = root && looksLikeServer(root) && (!map.node || map.node === root);
  const sandboxes = isOneEntry ? [] : sandboxesIn(holder);
  const textOf = (span: Span): string => text.slice(span.offset, endOf(span));
  const draft = (node: JsonNode, name?: string): Drafts =>
    draftFromJson(textOf(node), {
      name,
      declaredInputs,
      fileSandbox: sandboxes.map(textOf),
      hasBareVariables: copilotFile.test(path),
    });
  if (isOneEntry) {
    const name = childOf(root, 'name');
    return draft(root, name?.type === 'string' ? name.value : undefined);
  }
  const servers = serversIn(holder).filter((server) => !sandboxes.includes(server));
  if (servers.length === 0)
    return draftFailure(`It holds no servers. They are expected under "${wrapperKey}" or "servers".`);
  // Some files list the same servers twice, once for each client.
  const distinct = new Map(
    servers.map((server) => [JSON.stringify([server.key.value, valueOf(server.value)]), server]),
  );
  return combine([...distinct.values()].map(({ key, value }) => draft(value, key.value)));
}

/** The `sandbox` that VS Code keeps beside the servers, or that a misplaced brace put among them. */
function sandboxesIn(holder: JsonNode | undefined): Property[] {
  if (holder?.type !== 'object') return [];
  const among = serversIn(holder).filter((server) => isFileSandbox(server, false));
  return [...new Set([...holder.members.filter((member) => isFileSandbox(member, true)), ...among])];
}

/**
 * Finds the servers inside each wrapper key such as `mcpServers`, beside those keys, or in a map with no wrapper.
 */
function serversIn(holder: JsonNode | undefined): Property[] {
  if (holder?.type !== 'object') return [];
  const isMap = (member: Property): boolean => member.key.value === wrapperKey || isWrapper(member);
  const isFlat = !holder.members.some(isMap) && holder.members.some(({ value }) => looksLikeServer(value));
  return holder.members.flatMap((member) => {
    if (isMap(member))
      return member.value.type === 'object'
        ? member.value.members.filter((inner) => isServer(inner, false))
        : [];
    return (isFlat ? isServer(member, true) : looksLikeServer(member.value)) ? [member] : [];
  });
}
