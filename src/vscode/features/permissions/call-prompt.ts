import {
  allowOnceLabel,
  callQuestionOf,
  canBeAllowed,
  type Answer,
  type CallPrompt,
  type QuestionContext,
} from '../../../core';
import type { Services } from '../../services';
import type { Choice } from '../../ui/questions/question';
import { allowAlways } from './always-allow';

type Needs = Pick<Services, 'config' | 'dialogs' | 'files' | 'host' | 'mask' | 'permissions' | 'toolChanges'>;

/** The question before a call. */
export async function askAboutCall(
  prompt: CallPrompt,
  asking: QuestionContext,
  services: Needs,
): Promise<Answer> {
  const { dialogs, toolChanges } = services;
  const { server, tool, decision } = prompt;
  const hasChanged = tool !== undefined && services.permissions.hasChanged(server, tool);
  const inWindow: Choice<Answer> = { label: 'Allow in This Window', choose: () => 'window' };
  const always: Choice<Answer> = {
    label: 'Always Allow…',
    choose: async (signal) => ((await allowAlways(prompt, services, signal)) ? 'once' : undefined),
  };
  // An allow rule does not beat an ask rule, so it is offered only where it would end the questions.
  const lasting = canBeAllowed(decision)
    ? [inWindow, always]
    : decision.cause === 'unknown-app'
      ? [inWindow]
      : [];
  const answer = await dialogs.put<Answer>(
    {
      ...callQuestionOf(prompt, hasChanged),
      choices: [{ label: allowOnceLabel, choose: () => 'once' }, ...(tool ? lasting : [])],
      refusal: { label: 'Refuse' },
      link: hasChanged
        ? { label: 'Show Tool Changes', open: () => toolChanges.show(server, [tool]) }
        : undefined,
    },
    asking,
  );
  return answer ?? 'refuse';
}
