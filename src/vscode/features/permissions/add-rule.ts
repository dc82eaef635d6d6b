import * as vscode from 'vscode';
import { fullName, messageOf, normaliseName, type Verdict } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { pickTool } from '../../ui/pickers/pick-tool';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { RuleFiles } from './rule-files';
import type { RulePlace } from './rule-places';
import { effects } from './verdict-effects';

type Needs = Pick<Services, 'config' | 'files' | 'history' | 'host' | 'permissions' | 'servers' | 'toolbox'>;

const titles: Record<Verdict, string> = { allow: 'Allow', ask: 'Ask Before', deny: 'Deny' };
const orders: Record<Verdict, string> = { allow: 'Allow it', ask: 'Ask about it', deny: 'Deny it' };

/** A name that tells two folders' servers apart holds in this window only, and a restriction must outlast it. */
export function restrictionOn(server: string, tool: string): string {
  return fullName(normaliseName(server), normaliseName(tool));
}

/** Asks where a rule on a tool is to go, and writes it there. */
export async function placeRule(
  { list, rule, tool }: { list: Verdict; rule: string; tool: string },
  places: readonly RulePlace[],
  rules: RuleFiles,
): Promise<void> {
  const items = places.map((place) => ({
    label: `${orders[list]} ${place.reach}`,
    detail: plain(`Adds ${rule} to ${place.label}`),
    place,
  }));
  const { place } = await answered(
    showPick(items, {
      title: plain(`${titles[list]} ${tool}`),
      placeHolder: 'Where to keep the rule',
    }),
  );
  try {
    const warning = await rules.add(place, list, rule);
    if (warning !== undefined) tell(warning, {}, vscode.window.showWarningMessage);
  } catch (error) {
    // A tool that the user meant to restrict must not stay open because one file cannot be written.
    const own = places.find(({ kind }) => kind === 'workspace');
    if (list === 'allow' || !own || own === place) throw error;
    await rules.add(own, list, rule);
    const text = `${messageOf(error)} The rule went into ${own.label} instead.`;
    tell(text, { 'Show Rule': () => rules.open() }, vscode.window.showWarningMessage);
  }
}

export async function addRule(list: Verdict, target: unknown, services: Needs): Promise<void> {
  const rules = new RuleFiles(services);
  const { server, tool } = await pickTool(target, `${titles[list]} Tool`, services, { withDenied: true });
  // A repository's allow rule would not reach a server of the user's own.
  const places = rules
    .placesFor(server)
    .filter(({ kind }) => list !== 'allow' || kind !== 'team' || server.definition?.source.shared);
  const rule = list === 'allow' ? tool.fullName : restrictionOn(server.name, tool.name);
  await placeRule({ list, rule, tool: tool.name }, places, rules);
  await services.config.waitForRemovals();
  const decision = services.permissions.decide(services.servers.get(server.key), tool);
  if (decision.verdict !== list)
    tell(
      `The rule is saved, but a call of ${tool.name} still ${effects[decision.verdict]}. ${decision.reason}`,
      decision.origin && { 'Show Rule': () => rules.reveal(decision) },
    );
}
