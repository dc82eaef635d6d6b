import { oneLine } from '../core';
import { plain, print, tell, toJson } from './terminal';
import { inWorkspace, obstacleOf, tellFileFaults, type WorkspaceOptions } from './workspace';

export interface ToolsOptions extends WorkspaceOptions {
  json?: boolean;
  limit?: number;
}

const defaultMatches = 10;

/** Fails when the list is incomplete, since a server or a file could not be used. */
export function tools(words: string[], options: ToolsOptions, signal: AbortSignal): Promise<boolean> {
  return inWorkspace(process.cwd(), options, signal, async (patchbay) => {
    const { toolbox, servers, permissions } = patchbay;
    const hasFaults = tellFileFaults(patchbay);
    const origin = { caller: 'cli', signal } as const;
    const found =
      words.length > 0
        ? await toolbox.search(words.join(' '), options.limit ?? defaultMatches, origin)
        : (await toolbox.listAll(origin)).slice(0, options.limit);
    signal.throwIfAborted();
    const obstacles = servers.all.flatMap((server) =>
      permissions.deniesServer(server) ? [] : (obstacleOf(server) ?? []),
    );
    obstacles.forEach(tell);

    if (options.json) {
      const infos = found.map(({ server, name, fullName, description, inputSchema, annotations }) => ({
        server,
        name,
        fullName,
        description,
        inputSchema,
        annotations,
      }));
      print(toJson(infos, 2));
    } else if (found.length === 0) {
      tell(servers.all.length > 0 ? 'No tools were found.' : `No server is configured for ${process.cwd()}.`);
    } else {
      const width = found.reduce(
        (widest, { fullName }) => Math.max(widest, Math.min(fullName.length, 60)),
        0,
      );
      for (const { fullName, description = '' } of found)
        print(`${fullName.padEnd(width)}  ${oneLine(plain(description), 100)}`.trimEnd());
    }
    return !hasFaults && obstacles.length === 0;
  });
}
