import type { DestinationChange, QuestionContext, User } from '../../../core';
import { askValue, valueTitle, whereKept } from '../../ui/pickers/value-prompts';
import type { Dialogs } from '../../ui/questions/dialogs';

/** Questions about the variables of an entry. */
class VariableQuestions {
  private openBoxes = 0;

  constructor(private readonly dialogs: Dialogs) {}

  askValue(server: string, variable: string, asking: QuestionContext): Promise<string | undefined> {
    // The editor has one box, and a second would close the first.
    if (asking.mayTakeFocus && this.openBoxes === 0) return this.showBox(server, variable, asking.signal);
    return this.dialogs.put(
      {
        title: valueTitle(server, variable),
        detail: `The server cannot start without it. ${whereKept}`,
        choices: [{ label: 'Enter Value…', choose: (signal) => this.showBox(server, variable, signal) }],
        refusal: { label: 'Refuse' },
      },
      { ...asking, mayTakeFocus: false },
    );
  }

  async confirmDestination(change: DestinationChange, asking: QuestionContext): Promise<boolean> {
    const answer = await this.dialogs.put(
      {
        title: `Give the stored ${change.variables.join(', ')} to what ${change.server} has become?`,
        detail: 'Its entry leads somewhere else now.',
        quote: `You stored it for:\n${change.before}\n\nIt would now go to:\n${change.after}`,
        choices: [{ label: 'Send It There', choose: () => true }],
        refusal: { label: 'Refuse' },
        isDangerous: true,
      },
      asking,
    );
    return answer === true;
  }

  private showBox(server: string, variable: string, withdrawn: AbortSignal): Promise<string | undefined> {
    this.openBoxes++;
    return askValue(server, variable, withdrawn).finally(() => this.openBoxes--);
  }
}

export function variableQuestions(dialogs: Dialogs): Pick<User, 'askValue' | 'confirmDestination'> {
  const questions = new VariableQuestions(dialogs);
  return {
    askValue: questions.askValue.bind(questions),
    confirmDestination: questions.confirmDestination.bind(questions),
  };
}
