import * as vscode from 'vscode';
import { setValue } from '../core/config/edits';
import { isObject, parseJson, type JsonObject } from '../core/json';
import type { Decision } from '../core/policy/decision';
import type { Verdict } from '../core/policy/rule';
import { collectExposures } from '../core/policy/rules';
import type { Server } from '../core/servers/server';
import { answered } from '../host/cancellation';
import { tell, type Actions } from '../host/dialogs';
import { plain } from '../host/plain';
import type { Workbench } from '../host/workbench';
import type { ToolNode } from '../views/nodes';
import { registerOnServer } from './pick-server';
import { pickTool } from './pick-tool';
import { registerCommands } from './register';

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
    .filter(({ shared }) => list !== 'allow' || !shared || server.definition?.source.shared);
  const items = places.map((place) => ({
    label: `${titles[list]} it ${place.reach}`,
    detail: `Adds ${tool.fullName} to ${place.label}`,
    place,
  }));
  const { place } = await answered(
    vscode.window.showQuickPick(items, { title: plain(`${titles[list]} ${tool.name}`) }),
  );
  await rules.add(place, list, tool.fullName);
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
    validateInput: (text) => (isObject(parseJson(text)) ? undefined : 'Enter a JSON object.'),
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
    server.hold && `Its server cannot run just now. ${server.hold.reason}`,
    named.length > 0 && ['The rules that name it, strongest first:', ...named].join('\n'),
  ];
  const answer = await dialogs.ask({
    title: `A model's call of ${tool.fullName} ${effects[decision.verdict]}`,
    detail: paragraphs.filter(Boolean).join('\n\n'),
    choices: decision.origin ? ['Show Rule'] : [],
    refusal: 'Close',
  });
  if (answer) await rules.reveal(decision);
}

async function exposeTools(server: Server, { bay, files }: Workbench): Promise<void> {
  const { policy, config } = bay;
  const items = server.tools.map((tool) => ({
    label: plain(tool.name),
    description: plain(tool.description ?? '', 120),
    picked: policy.decide(server, tool).cause !== 'not-exposed',
    name: tool.name,
  }));
  const options = {
    title: plain(`Expose Only These Tools of ${server.id}`),
    placeHolder: 'All others, and any new ones, count as denied',
    canPickMany: true,
  } as const;
  const names = (await answered(vscode.window.showQuickPick(items, options))).map(({ name }) => name);

  const written = collectExposures(config.current).find((exposure) => exposure.server === server.id)?.origin;
  const folder = server.definition?.source.folder;
  const levels = config.current.workspace.settings
    .filter((level) => level.folder === undefined || folder === undefined || level.folder === folder)
    .map(({ label, path, pointer }) => ({
      label: plain(`In ${label}`),
      path,
      pointer: [...pointer, 'patchbay.exposedTools'],
    }))
    .toReversed();
  const { path, pointer } =
    written ??
    (await answered(
      vscode.window.showQuickPick(levels, { title: options.title, placeHolder: 'Where to keep the list' }),
    ));
  await files.change(path, (text) =>
    setValue(text, [...pointer, server.id], names.length === items.length ? undefined : names),
  );
}

export function registerPermissionCommands(workbench: Workbench): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      allowTool: (target) => addRule('allow', target, workbench),
      askTool: (target) => addRule('ask', target, workbench),
      denyTool: (target) => addRule('deny', target, workbench),
      explainPermission: (target) => explainPermission(target, workbench),
    }),
    registerOnServer(workbench, { exposeTools: (server) => exposeTools(server, workbench) }),
  );
}
