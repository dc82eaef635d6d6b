import type { User } from '../../../core';
import type { Dialogs } from '../../ui/questions/dialogs';

/** What a running server may ask of the user. The code loads with the first question. */
export function serverQuestions(dialogs: Dialogs): Pick<User, 'elicit' | 'sample'> {
  return {
    elicit: async (server, request, asking) =>
      (await import('./elicitation')).elicit(server, request, asking, dialogs),
    sample: async (server, request, asking) =>
      (await import('./sampling')).sample(server, request, asking, dialogs),
  };
}
