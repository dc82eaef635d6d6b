import * as vscode from 'vscode';
import type { Answer, CallPrompt, QuestionContext, Verdict } from '../../../core';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { CallTarget } from '../../ui/commands/targets';
import { registerOnServer } from '../../ui/pickers/pick-server';

type Needs = Pick<
  Services,
  | 'config'
  | 'dialogs'
  | 'files'
  | 'history'
  | 'host'
  | 'mask'
  | 'permissions'
  | 'servers'
  | 'toolChanges'
  | 'toolbox'
>;

// Each command loads its code when it is first run, so that activation does not have to read it.

export function registerPermissions(services: Needs): vscode.Disposable {
  const adding = (list: Verdict) => async (target: unknown) =>
    (await import('./add-rule')).addRule(list, target, services);
  return vscode.Disposable.from(
    registerCommands({
      setPermission: async (target) => (await import('./set-permission')).setPermission(target, services),
      allowTool: adding('allow'),
      askTool: adding('ask'),
      denyTool: adding('deny'),
      writeRule: async (target) =>
        target instanceof CallTarget && (await import('./write-rule')).writeRule(target.call, services),
      openRules: async () => new (await import('./rule-files')).RuleFiles(services).open(),
      explainPermission: async (target) => (await import('./explain')).explainPermission(target, services),
    }),
    registerOnServer(services, {
      exposeTools: async (server) => (await import('./expose-tools')).exposeTools(server, services),
    }),
  );
}

export async function confirmCall(
  prompt: CallPrompt,
  asking: QuestionContext,
  services: Needs,
): Promise<Answer> {
  return (await import('./call-prompt')).askAboutCall(prompt, asking, services);
}
