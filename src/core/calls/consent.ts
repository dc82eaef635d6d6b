import type { Asking } from '../asking';
import { abortable } from '../events';
import type { User } from '../host';
import type { Decision } from '../policy/decision';
import type { Policy } from '../policy/policy';
import { CallError, type CallPrompt } from './call';

export function refusal(subject: string, { reason }: Decision): CallError {
  return new CallError(
    'refused',
    `${subject} is denied. ${reason} Do not try it again: only the user can change that.`,
  );
}

/** Asks the user about one request, and acts on the answer. */
export class Consent {
  constructor(
    private readonly user: User,
    private readonly policy: Pick<Policy, 'allowForWindow'>,
  ) {}

  /** Resolves when the user agrees. Rejects when they do not, and when the question is withdrawn. */
  async obtain(subject: string, prompt: CallPrompt, asking: Asking): Promise<void> {
    const answer = await abortable(this.user.confirmCall(prompt, asking), asking.signal);
    if (answer === 'refuse')
      throw new CallError(
        'refused',
        `The user refused ${subject}. Do not try it again unless they ask for it.`,
      );
    if (answer === 'unavailable') {
      throw new CallError(
        'refused',
        `${subject} needs the user's consent, and there is no terminal to ask on. ${prompt.decision.reason}`,
      );
    }
    if (answer === 'window' && prompt.tool) this.policy.allowForWindow(prompt.server, prompt.tool);
  }
}
