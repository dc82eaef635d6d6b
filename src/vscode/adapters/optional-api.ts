import * as vscode from 'vscode';
import { log } from '../../core';

/**
 * Registers with a part of `lm` or `chat`. Editors that are built on VS Code leave such functions out, or make
 * them throw, and then only `feature` is lost.
 */
export function registerIfOffered(feature: string, register: () => vscode.Disposable): vscode.Disposable {
  try {
    return register();
  } catch (error) {
    log.warn(`${vscode.env.appName} does not support ${feature}. The rest of Patchbay works`, error);
    return vscode.Disposable.from();
  }
}

/** Undefined where the editor has no language models for extensions. */
export function languageModels(): Partial<typeof vscode.lm> | undefined {
  return vscode.lm;
}
