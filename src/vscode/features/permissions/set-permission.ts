import * as vscode from 'vscode';
import type { Verdict } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { pickTool } from '../../ui/pickers/pick-tool';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { addRule } from './add-rule';
import { exposeTools } from './expose-tools';
import { effects } from './verdict-effects';

type Needs = Pick<Services, 'config' | 'files' | 'history' | 'host' | 'permissions' | 'servers' | 'toolbox'>;

const choices: (vscode.QuickPickItem & { list?: Verdict })[] = [
  { label: 'Deny', description: 'It is refused, and hidden from models', list: 'deny' },
  { label: 'Ask', description: 'It asks first, whatever else allows it', list: 'ask' },
  { label: 'Allow', description: 'It runs without a question', list: 'allow' },
  { label: 'Expose Only These Tools…', description: "The server's other tools count as denied" },
];

/** The palette's one way to Deny, Ask, Allow and Expose. The first choice, which Enter takes, grants nothing. */
export async function setPermission(target: unknown, services: Needs): Promise<void> {
  const picked = await pickTool(target, 'Set Tool Permission', services, { withDenied: true });
  const { server, tool } = picked;
  const { verdict, reason } = services.permissions.decide(server, tool);
  const { list } = await answered(
    showPick(choices, {
      title: plain(`Set Tool Permission: ${tool.name} on ${server.id}`),
      placeHolder: plain(`Now it ${effects[verdict]}. ${reason}`),
    }),
  );
  await (list ? addRule(list, picked, services) : exposeTools(server, services));
}
