import * as vscode from 'vscode';
import { revealHidden, stillHolds, type ServerSnapshot } from '../../../core';
import type { GrantOffer } from '../../../webview/messages';
import { RefusalTarget } from '../../ui/commands/targets';
import { abilityOf, grantableIn, isSameGrant, type GrantableRefusal } from '../../ui/refusals';
import type { Ending } from './call-by-hand';

function errorTextsOf(ending: Ending | undefined): string[] {
  if (ending?.type === 'failed') return [ending.message];
  const blocks = ending?.result.isError ? ending.result.content : [];
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : []));
}

const idOf = ({ grant }: GrantableRefusal): string => JSON.stringify(grant);

/** What the user can allow after one failed call. The page only names one of these, and never says what is granted. */
export class GrantOffers {
  private readonly refusals: GrantableRefusal[];

  constructor(ending?: Ending, server?: ServerSnapshot) {
    this.refusals = grantableIn(errorTextsOf(ending), server);
  }

  /** One that was allowed keeps its place, so that the next button does not move under the pointer. */
  shownFor(server: ServerSnapshot | undefined): GrantOffer[] {
    const sandbox = server?.confinement?.sandbox;
    if (!sandbox || server.block) return [];
    return this.refusals.flatMap((refusal) => {
      const isAllowed = !stillHolds(refusal, sandbox);
      return isAllowed || server.refusals.some((each) => isSameGrant(each, refusal))
        ? { id: idOf(refusal), ability: revealHidden(abilityOf(refusal.grant)), isAllowed }
        : [];
    });
  }

  async allow(id: string, server: ServerSnapshot): Promise<void> {
    const refusal = this.refusals.find((each) => idOf(each) === id);
    if (refusal)
      await vscode.commands.executeCommand('patchbay.allowRefusal', new RefusalTarget(server, refusal));
  }
}
