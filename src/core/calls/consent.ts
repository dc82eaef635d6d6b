import { abortable, Queue } from '../events';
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

/** Puts questions to the user one at a time. */
export class Consent {
  private readonly prompts = new Queue();

  constructor(
    private readonly user: User,
    private readonly policy: Policy,
  ) {}

  /**
   * Resolves with the decision that lets the request run, and throws when there is none. The request is
   * decided anew when its turn comes, since an earlier answer may have settled it.
   */
  obtain(
    subject: string,
    prompt: Omit<CallPrompt, 'decision'>,
    decide: () => Decision,
    signal: AbortSignal | undefined,
  ): Promise<Decision> {
    const ask = async (): Promise<Decision> => {
      signal?.throwIfAborted();
      const decision = decide();
      if (decision.verdict === 'deny') throw refusal(subject, decision);
      if (decision.verdict === 'allow') return decision;

      const answer = await this.user.confirmCall({ ...prompt, decision });
      if (answer === 'refuse')
        throw new CallError(
          'refused',
          `The user refused ${subject}. Do not try it again unless they ask for it.`,
        );
      if (answer === 'unavailable') {
        throw new CallError(
          'refused',
          `${subject} needs the user's consent, and there is no terminal to ask on. ${decision.reason}`,
        );
      }
      if (answer === 'window' && prompt.tool) this.policy.allowForWindow(prompt.server, prompt.tool);
      return decision;
    };
    return abortable(this.prompts.run(ask), signal);
  }
}
