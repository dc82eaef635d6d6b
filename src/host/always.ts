import * as vscode from 'vscode';
import type { CallPrompt } from '../core/calls/call';
import { tokenOf } from './cancellation';
import { plain } from './plain';
import type { RuleFiles } from './rule-files';

/** Resolves with whether a rule was written. */
export async function allowAlways(
  { server, tool }: CallPrompt,
  rules: RuleFiles,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!tool) return false;
  const subjects = [
    { label: `This tool`, rule: tool.fullName },
    { label: `Every tool of ${plain(server.id)}`, rule: `mcp__${server.prefix}` },
  ];
  const items = subjects.flatMap(({ label, rule }) =>
    rules
      .placesFor(server)
      .filter(({ shared }) => !shared)
      .map((place) => ({
        label: `${label}, ${place.reach}`,
        detail: `Adds ${rule} to ${plain(place.label)}`,
        rule,
        place,
      })),
  );
  const picked = await vscode.window.showQuickPick(
    items,
    { title: 'Always allow', ignoreFocusOut: true },
    signal && tokenOf(signal),
  );
  if (picked) await rules.add(picked.place, 'allow', picked.rule);
  return picked !== undefined;
}
