import * as vscode from 'vscode';
import { fullName } from '../../../core/catalog/names';
import { normaliseName } from '../../../core/config/entries/names';
import { messageOf } from '../../../core/errors';
import { isObject, parseJson, type JsonObject } from '../../../core/json';
import { numberFaultIn } from '../../../core/numbers/long-numbers';
import type { Decision } from '../../../core/permissions/decision';
import type { Verdict } from '../../../core/permissions/rule';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { registerCommands } from '../../ui/commands/register';
import type { ToolNode } from '../../ui/commands/targets';
import { tell, type Actions } from '../../ui/notifications';
import { registerOnServer } from '../../ui/pickers/pick-server';
import { pickTool } from '../../ui/pickers/pick-tool';
import { plain } from '../../ui/plain';
import { exposeTools } from './expose-tools';

const titles: Record<Verdict, string> = { allow: 'Allow', ask: 'Ask Before', deny: 'Deny' };
const effects: Record<Verdict, string> = {
  allow: 'runs without a question',
  ask: 'asks first',
  deny: 'is refused',
};

function showRule(decision: Decision, { rules }: Workbench): Actions {
  return decision.origin ? { 'Show Rule': () => rules.reveal(decision) } : {};
}

async function addRule(list: Verdict, target: unknown, workbench: Workbench): Promise<void> {
  const { bay, rules } = workbench;
  const { server, tool } = await pickTool(target, `${titles[list]} Tool`, bay, { withDenied: true });
  // A repository's allow rule would not reach a server of the user's own.
  const places = rules
    .placesFor(server)
    .filter(({ kind }) => list !== 'allow' || kind !== 'team' || server.definition?.source.shared);
  // A name that tells two folders' servers apart holds in this window only, and a restriction must outlast it.
  const rule =
    list === 'allow' ? tool.fullName : fullName(normaliseName(server.name), normaliseName(tool.name));
  const items = places.map((place) => ({
    label: `${titles[list]} it ${place.reach}`,
    detail: plain(`Adds ${rule} to ${place.label}`),
    place,
  }));
  const { place } = await answered(
    vscode.window.showQuickPick(items, { title: plain(`${titles[list]} ${tool.name}`) }),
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
  await bay.config.waitForRemovals();
  const decision = bay.policy.decide(server, tool);
  if (decision.verdict !== list)
    tell(
      `The rule is saved, but a call of ${tool.name} still ${effects[decision.verdict]}. ${decision.reason}`,
      showRule(decision, workbench),
    );
}

/** Arguments matter only to rules on arguments, so they are asked for only where there is one. */
async function askArguments({ server, tool }: ToolNode, { bay }: Workbench): Promise<JsonObject> {
  const names = bay.policy
    .rulesOn(server, tool)
    .flatMap(({ condition }) => condition?.argument.split('.', 1) ?? []);
  if (names.length === 0) return {};
  const box = vscode.window.showInputBox({
    title: plain(`Explain Permission: ${tool.name}`),
    prompt: 'The arguments of the call, as JSON.',
    value: JSON.stringify(Object.fromEntries(names.map((name) => [name, '']))),
    validateInput: (text) => (isObject(parseJson(text)) ? numberFaultIn(text) : 'Enter a JSON object.'),
    ignoreFocusOut: true,
  });
  const args = parseJson(await answered(box));
  return isObject(args) ? args : {};
}

async function explainPermission(target: unknown, workbench: Workbench): Promise<void> {
  const { bay, dialogs, rules } = workbench;
  const node = await pickTool(target, 'Explain Permission', bay, { withDenied: true });
  const { server, tool } = node;
  const args = await askArguments(node, workbench);
  const decision = bay.policy.decide(server, tool, args);
  const byHand = bay.policy.decide(server, tool, args, 'gesture');
  const named = bay.policy
    .rulesOn(server, tool)
    .map(({ list, text, origin }) => `${list}: ${text}, in ${origin.label}`);
  const paragraphs = [
    decision.reason,
    byHand.verdict !== decision.verdict && `When you run it by hand, it ${effects[byHand.verdict]}.`,
    server.block && `Its server cannot run just now. ${server.block.reason}`,
    named.length > 0 && ['The rules that name it, strongest first:', ...new Set(named)].join('\n'),
  ];
  const answer = await dialogs.ask({
    title: `A model's call of ${tool.fullName} ${effects[decision.verdict]}`,
    detail: paragraphs.filter(Boolean).join('\n\n'),
    choices: decision.origin ? ['Show Rule'] : [],
    refusal: 'Close',
    grantsNothing: true,
  });
  if (answer) await rules.reveal(decision);
}

export function registerPermissionCommands(workbench: Workbench): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      allowTool: (target) => addRule('allow', target, workbench),
      askTool: (target) => addRule('ask', target, workbench),
      denyTool: (target) => addRule('deny', target, workbench),
      openRules: () => workbench.rules.open(),
      explainPermission: (target) => explainPermission(target, workbench),
    }),
    registerOnServer(workbench, { exposeTools: (server) => exposeTools(server, workbench) }),
  );
}
