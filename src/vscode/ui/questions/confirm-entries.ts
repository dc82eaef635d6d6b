import { describeEntries, type Definition } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../cancellation';

type Needs = Pick<Services, 'approvals' | 'config' | 'dialogs' | 'host' | 'permissions' | 'values'>;

/** Shows exactly what the entries would run. It rejects with a `CancellationError` unless the user agrees. */
export async function confirmEntries(
  definitions: readonly Definition[],
  services: Needs,
  mayTakeFocus = true,
): Promise<void> {
  const { dialogs } = services;
  const [first, second] = definitions;
  if (!first) return;

  const runsHere = definitions.some(
    ({ entry }) => entry?.type === 'stdio' || entry?.headersHelper !== undefined,
  );
  const warning = runsHere ? ['A program runs with your rights, and gets all of your environment.'] : [];
  const question = dialogs.ask(
    {
      title: second ? `Approve ${definitions.length} MCP servers?` : `Approve the MCP server ${first.name}?`,
      detail: [describeEntries(definitions, services), ...warning].join('\n\n'),
      choices: ['Approve'],
      isDangerous: true,
    },
    { mayTakeFocus },
  );
  await answered(question);
}
