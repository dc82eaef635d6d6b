import * as vscode from 'vscode';
import { isObject, numberFaultIn, parseJson, type JsonObject } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import type { ToolTarget } from '../../ui/commands/targets';
import { pickTool } from '../../ui/pickers/pick-tool';
import { plain } from '../../ui/plain-text';
import { RuleFiles } from './rule-files';
import { effects } from './verdict-effects';

type Needs = Pick<
  Services,
  'config' | 'dialogs' | 'files' | 'history' | 'host' | 'permissions' | 'servers' | 'toolbox'
>;

/** Arguments matter only to rules on arguments, so they are asked for only where there is one. */
async function askRuledArguments({ server, tool }: ToolTarget, { permissions }: Needs): Promise<JsonObject> {
  const names = permissions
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

export async function explainPermission(target: unknown, services: Needs): Promise<void> {
  const { dialogs } = services;
  const picked = await pickTool(target, 'Explain Permission', services, { withDenied: true });
  const { server, tool } = picked;
  const args = await askRuledArguments(picked, services);
  const decision = services.permissions.decide(server, tool, args);
  const byHand = services.permissions.decide(server, tool, args, 'gesture');
  const named = services.permissions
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
  if (answer) await new RuleFiles(services).reveal(decision);
}
