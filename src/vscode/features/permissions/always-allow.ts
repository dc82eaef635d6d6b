import * as vscode from 'vscode';
import { exactRules, type CallPrompt, type CatalogTool, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { tokenOf } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { RuleFiles } from './rule-files';
import type { RulePlace } from './rule-places';

type Needs = Pick<Services, 'config' | 'files' | 'host' | 'mask' | 'permissions'>;

interface Choice extends vscode.QuickPickItem {
  rules: string[];
  /** Without one, the user picks it next. */
  place?: RulePlace;
}

const maxArgumentChoices = 3;

/** The tools that the server marks as read-only, but for those that the user restricted or has yet to accept. */
function readOnlyTools(server: ServerSnapshot, { permissions }: Needs): CatalogTool[] {
  return server.tools.filter((tool) => {
    if (tool.annotations?.readOnlyHint !== true || permissions.differsFromAccepted(server, tool))
      return false;
    const { verdict, cause } = permissions.decide(server, tool);
    return verdict === 'allow' || cause === 'no-rule';
  });
}

/** The end of a long folder says more than its start. */
function folderLabel(folder: string): string {
  const uri = vscode.Uri.file(folder);
  const isWorkspaceFolder = vscode.workspace.workspaceFolders?.find((open) => open.uri.fsPath === uri.fsPath);
  const label = isWorkspaceFolder?.name ?? vscode.workspace.asRelativePath(uri);
  return label.length > 40 ? `…${label.slice(-39)}/` : `${label}/`;
}

/** Narrowest first. Each covers the call in question, since choosing one lets that call run. */
function choicesFor(
  { server, arguments: args }: CallPrompt,
  tool: CatalogTool,
  places: RulePlace[],
  services: Needs,
): Choice[] {
  const own = places.find(({ kind }) => kind === 'workspace');
  const withArgument = exactRules(server, tool, args, services)
    .toSorted((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'))
    .slice(0, maxArgumentChoices)
    .map(({ argument, kind, value, text }) => ({
      label: plain(
        `This tool, when ${argument} is ${kind === 'folder' ? `in ${folderLabel(value)}` : `"${value}"`}`,
      ),
      description: own?.reach,
      rules: [text],
      place: own,
    }));
  const readOnly = readOnlyTools(server, services);
  const allReadOnly = {
    label: `The ${readOnly.length} tools that ${plain(server.id, 40)} marks as read-only`,
    description: own?.reach,
    detail: plain(readOnly.map(({ name }) => name).join(', '), 2000),
    rules: readOnly.map(({ fullName }) => fullName),
    place: own,
  };
  return [
    ...(own ? withArgument : []),
    ...places.map((place) => inPlace('This tool', [tool.fullName], place)),
    ...(own && readOnly.length > 1 && readOnly.includes(tool) ? [allReadOnly] : []),
    {
      label: `Every tool of ${plain(server.id, 40)}…`,
      description: 'new ones too',
      rules: [`mcp__${server.prefix}`],
    },
  ];
}

function inPlace(subject: string, rules: string[], place: RulePlace): Choice {
  const description = place.kind === 'workspace' ? undefined : plain(place.label);
  return { label: `${subject}, ${place.reach}`, description, rules, place };
}

/** Asks what to allow for good, and writes it. Resolves with whether it did. The picker closes when the signal aborts. */
export async function allowAlways(
  prompt: CallPrompt,
  services: Needs,
  signal?: AbortSignal,
): Promise<boolean> {
  const { server, tool } = prompt;
  if (!tool) return false;
  const rules = new RuleFiles(services);
  const pick = (choices: Choice[], subject: string, placeHolder: string): Thenable<Choice | undefined> =>
    showPick(
      choices,
      { title: plain(`Always allow ${subject} on ${server.id}`, 120), placeHolder },
      signal && tokenOf(signal),
    );
  const places = rules.placesFor(server).filter(({ kind }) => kind !== 'team');
  const first = await pick(
    choicesFor(prompt, tool, places, services),
    tool.name,
    'What may run without a question?',
  );
  if (!first) return false;
  const everyTool = places.map((place) => inPlace('Every tool', first.rules, place));
  const picked = first.place ? first : await pick(everyTool, 'every tool', 'Where?');
  if (!picked?.place || signal?.aborted) return false;
  await rules.allow(picked.place, picked.rules);
  return true;
}
