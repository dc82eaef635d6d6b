import * as vscode from 'vscode';
import { lazy } from '../../../core';
import type { Sandboxes, Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { RefusalTarget } from '../../ui/commands/targets';
import { registerOnServer } from '../../ui/pickers/pick-server';
import type { Needs as ActionNeeds } from './actions';
import type { Needs as SettingNeeds } from './setting';

type Needs = ActionNeeds & Pick<Services, 'permissions'>;

export function sandboxSwitches(services: SettingNeeds): Sandboxes {
  return {
    async turnOn(definitions) {
      if (definitions.length > 0)
        await (await import('./setting')).switchSandbox(definitions, true, services);
    },
    prepareMove: async (definition, to) => (await import('./setting')).carrySandbox(definition, to, services),
  };
}

export function registerSandbox(services: Needs): vscode.Disposable {
  const actions = lazy(async () => new (await import('./actions')).SandboxActions(services));
  return vscode.Disposable.from(
    registerOnServer(services, {
      runInSandbox: async (server) => (await actions()).runInSandbox(server),
      runWithoutSandbox: async (server) => (await actions()).runWithoutSandbox(server),
      editGrants: async (server) => (await actions()).editGrants(server),
    }),
    // Only on a click, since a model can run commands too.
    registerCommands({
      allowRefusal: async (target) => target instanceof RefusalTarget && (await actions()).allow(target),
      reviewRefusal: async (target) => target instanceof RefusalTarget && (await actions()).review(target),
    }),
  );
}
