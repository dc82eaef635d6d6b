import type { AlteredValue } from '../core/for-webview';
import type { GrantOffer, PanelTool, ToPanel } from './messages';

type Message<Type> = Extract<ToPanel, { type: Type }>;

export type Call = { type: 'idle' } | Message<'running' | 'progress' | 'result' | 'failed'>;

export interface PanelState {
  tool?: PanelTool;
  /** `revision` goes up whenever the extension replaces what was typed. */
  given: { arguments?: object; altered?: AlteredValue[]; revision: number };
  call: Call;
  /** The arguments of `call`. */
  sent?: object;
  /** Tells one result from the next, so that folds and pages start afresh. */
  results: number;
  offers?: GrantOffer[];
}

export const initialState: PanelState = { given: { revision: 0 }, call: { type: 'idle' }, results: 0 };

export function isRunning(call: Call): boolean {
  return call.type === 'running' || call.type === 'progress';
}

export function nextState(state: PanelState, message: ToPanel): PanelState {
  switch (message.type) {
    case 'tool': {
      const { tool, altered } = message;
      if (!message.arguments) return { ...state, tool };
      const given = { arguments: message.arguments, altered, revision: state.given.revision + 1 };
      return { tool, given, call: { type: 'idle' }, results: state.results };
    }
    case 'progress':
      // A server may go on reporting after its call was cancelled.
      return isRunning(state.call) ? { ...state, call: message } : state;
    case 'offers':
      return { ...state, offers: message.offers };
    case 'result':
      return { ...state, call: message, sent: message.sent, results: state.results + 1 };
    case 'running':
    case 'failed':
      return { ...state, call: message, sent: message.sent };
    default:
      return state;
  }
}
