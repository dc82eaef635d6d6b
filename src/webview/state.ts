import type { PanelTool, ToPanel } from './messages';

type Message<Type> = Extract<ToPanel, { type: Type }>;

export type Call = { type: 'idle' } | Message<'running' | 'progress' | 'result' | 'failed'>;

export interface PanelState {
  tool?: PanelTool;
  /** `revision` goes up whenever the extension replaces what was typed. */
  given: { arguments?: object; revision: number };
  call: Call;
  /** Tells one result from the next, so that folds and pages start afresh. */
  results: number;
}

export const initialState: PanelState = { given: { revision: 0 }, call: { type: 'idle' }, results: 0 };

export function isRunning(call: Call): boolean {
  return call.type === 'running' || call.type === 'progress';
}

export function nextState(state: PanelState, message: ToPanel): PanelState {
  switch (message.type) {
    case 'tool':
      return {
        ...state,
        tool: message.tool,
        given: message.arguments
          ? { arguments: message.arguments, revision: state.given.revision + 1 }
          : state.given,
      };
    case 'progress':
      // A server may go on reporting after its call was cancelled.
      return isRunning(state.call) ? { ...state, call: message } : state;
    case 'result':
      return { ...state, call: message, results: state.results + 1 };
    case 'running':
    case 'failed':
      return { ...state, call: message };
    default:
      return state;
  }
}
