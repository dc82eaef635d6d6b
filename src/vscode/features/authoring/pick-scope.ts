import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSamePath, sourceFor, type Source, type WritableScope } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';

type Needs = Pick<Services, 'config' | 'host'>;

const scopes: { scope: WritableScope; label: string; detail: string }[] = [
  { scope: 'project', label: 'Project', detail: 'For everyone who uses this project, in .mcp.json' },
  { scope: 'local', label: 'Local', detail: 'For you in this project, in your .claude.json' },
  { scope: 'user', label: 'User', detail: 'For you in every project, in your .claude.json' },
];

/** Asks for one of the places that Claude Code reads servers from. */
export async function pickScope(
  title: string,
  { config, host }: Needs,
  { first, except }: { first?: WritableScope; except?: Source } = {},
): Promise<Source> {
  const { folders } = config.current.workspace;
  const items = scopes
    .toSorted((a, b) => Number(b.scope === first) - Number(a.scope === first))
    .flatMap(({ scope, label, detail }) =>
      (scope === 'user' ? [host.home] : folders).map((folder) => ({
        label,
        detail,
        description: scope !== 'user' && folders.length > 1 ? plain(basename(folder)) : undefined,
        source: sourceFor(scope, folder, host),
      })),
    )
    // Two folders of one git repository share their local scope.
    .filter(
      ({ source }) =>
        !except ||
        !isSamePath(source.path, except.path) ||
        !isDeepStrictEqual(source.pointer, except.pointer),
    );
  if (items.length === 0) throw new Error('The other scopes belong to a project. Open a folder first.');
  const options = { title: plain(title), placeHolder: 'Who is it for?' };
  return (await answered(showPick(items, options))).source;
}
