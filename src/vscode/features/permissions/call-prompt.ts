import {
  annotationLabels,
  callerLabels,
  canBeAllowed,
  isDestructive,
  oneLine,
  type Answer,
  type CallPrompt,
  type QuestionContext,
} from '../../../core';
import type { Services } from '../../services';
import type { Choice } from '../../ui/questions/question';
import { allowAlways } from './always-allow';

type Needs = Pick<Services, 'config' | 'dialogs' | 'files' | 'host' | 'mask' | 'permissions' | 'toolChanges'>;

/** The question before a call. Nothing in it is masked: a mask could cover the very part that the user would object to. */
export async function askAboutCall(
  prompt: CallPrompt,
  asking: QuestionContext,
  services: Needs,
): Promise<Answer> {
  const { dialogs, toolChanges } = services;
  const { server, tool, arguments: args, caller, decision } = prompt;
  const isDangerous = tool !== undefined && isDestructive(tool);
  const warning = isDangerous ? ' It is destructive.' : '';
  const serverId = oneLine(server.id, 200);
  const labels = tool ? annotationLabels(tool) : [];
  const hasChanged = tool !== undefined && services.permissions.hasChanged(server, tool);
  const lasting: Choice<Answer>[] = [
    { label: 'Allow in This Window', choose: () => 'window' },
    {
      label: 'Always Allow…',
      choose: async (signal) => ((await allowAlways(prompt, services, signal)) ? 'once' : undefined),
    },
  ];
  const detail = [
    `Called by: ${callerLabels[caller]}`,
    labels.length > 0 && `Its server calls it: ${labels.join(', ')}`,
    `Why you are asked: ${oneLine(decision.reason, 400)}`,
    hasChanged && decision.cause !== 'changed' && 'The tool has also changed since you accepted it.',
    Object.keys(args).length === 0 && 'It has no arguments.',
  ];
  const answer = await dialogs.put<Answer>(
    {
      title: tool ? `Run ${oneLine(tool.name, 200)} on ${serverId}?${warning}` : `Read from ${serverId}?`,
      detail: detail.filter(Boolean).join('\n'),
      quote: Object.keys(args).length > 0 ? JSON.stringify(args, null, 2) : undefined,
      // An allow rule does not beat an ask rule, so it is offered only where it would end the questions.
      choices: [
        { label: 'Allow Once', choose: () => 'once' },
        ...(tool && canBeAllowed(decision) ? lasting : []),
      ],
      refusal: { label: 'Refuse' },
      link: hasChanged
        ? { label: 'Show Tool Changes', open: () => toolChanges.show(server, [tool]) }
        : undefined,
      isDangerous,
    },
    asking,
  );
  return answer ?? 'refuse';
}
