import * as vscode from 'vscode';
import { isObject, oneLine, readRule, type PastCall, type Verdict } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { ToolTarget } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { addRule, placeRule, restrictionOn } from './add-rule';
import { RuleFiles } from './rule-files';

type Needs = Pick<Services, 'config' | 'files' | 'history' | 'host' | 'permissions' | 'servers' | 'toolbox'>;

interface Choice extends vscode.QuickPickItem {
  list: Verdict;
  argument?: [name: string, value: string];
}

const maxArguments = 10;

/** Those that a condition can name, and that the history kept as they were. */
function plainArgumentsOf({ arguments: args, isExact, altered }: PastCall): [string, string][] {
  const isKept = (name: string): boolean => isExact || altered?.every(([first]) => first !== name) === true;
  return Object.entries(isObject(args) ? args : {})
    .flatMap(([name, value]): [string, string][] =>
      typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
        ? [[name, String(value)]]
        : [],
    )
    .filter(
      ([name, value]) => isKept(name) && /^[^\s()*:]+$/.test(name) && /^[^\r\n]{1,500}$/.test(value.trim()),
    )
    .slice(0, maxArguments);
}

function choicesFor(call: PastCall, canAllow: boolean): Choice[] {
  const onArguments = (list: Verdict, verb: string): Choice[] =>
    plainArgumentsOf(call).map((argument) => ({
      list,
      argument,
      label: plain(`${verb} when ${argument[0]} is…`),
      description: plain(argument[1], 100),
    }));
  return [
    { list: 'deny', label: 'Deny', description: 'Every call of it is refused' },
    { list: 'ask', label: 'Ask', description: 'Every call of it asks first' },
    ...onArguments('deny', 'Deny'),
    ...onArguments('ask', 'Ask'),
    ...(canAllow
      ? [{ list: 'allow' as const, label: 'Allow', description: 'It runs without a question' }]
      : []),
  ];
}

async function withCondition(
  names: string,
  { list }: Choice,
  [name, value]: [string, string],
  title: string,
): Promise<string> {
  const ruleFor = (pattern: string): string => `${names}(${name}:${pattern.trim()})`;
  const pattern = await answered(
    vscode.window.showInputBox({
      title,
      prompt: plain(`The value of ${name} that the rule is for. * stands for any text.`),
      value,
      ignoreFocusOut: true,
      validateInput(typed) {
        const parsed = readRule(ruleFor(typed), list, 'patchbay');
        if (typed.trim() === '') return 'Give a value, or a pattern with *.';
        return parsed.kind === 'invalid' ? plain(parsed.reason) : undefined;
      },
    }),
  );
  return ruleFor(pattern);
}

/** A rule from a row of History. An agent's call can be to a server or a tool that this window does not have. */
export async function writeRule(call: PastCall, services: Needs): Promise<void> {
  if (call.server === undefined || call.tool === undefined) return;
  const { tool } = call;
  const server = services.servers.all.find(({ id }) => id === call.server);
  const listed = server?.tools.find(({ name }) => name === tool);
  const title = plain(`Write a Rule: ${tool} on ${call.server}`);
  // The hook never allows, so an allow rule would change nothing for such a call.
  const choices = choicesFor(call, listed !== undefined && call.caller !== 'agent');
  const choice = await answered(showPick(choices, { title, placeHolder: 'What the rule does' }));
  const { list, argument } = choice;
  if (server && listed && !argument) return addRule(list, new ToolTarget(server, listed), services);

  const names = restrictionOn(server?.name ?? call.server, tool);
  const rule = argument ? await withCondition(names, choice, argument, title) : names;
  const rules = new RuleFiles(services);
  // Claude Code's files cannot hold a rule on arguments.
  const places = rules
    .placesFor(server)
    .filter(({ kind }) => !argument || kind === 'workspace' || kind === 'user');
  await placeRule({ list, rule, tool }, places, rules);
  tell(`The ${list} rule ${oneLine(rule, 200)} is saved.`);
}
