import * as vscode from 'vscode';
import { lazy, loadModelTools, type ModelTools } from '../../../core';
import { registerIfOffered } from '../../adapters/optional-api';
import type { Services } from '../../services';
import { registerGateway, type Needs } from './gateway';
import { registerTools } from './tools';

export function registerModelTools(services: Needs): vscode.Disposable {
  return vscode.Disposable.from(
    registerIfOffered('tools for language models', () => registerTools(services.modelTools)),
    registerGateway(services),
  );
}

export function modelToolsLoader(
  patchbay: ConstructorParameters<typeof ModelTools>[0],
): Services['modelTools'] {
  return lazy(async () => new (await loadModelTools()).ModelTools(patchbay));
}
