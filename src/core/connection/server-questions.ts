import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestParams,
  ElicitResult,
} from '@modelcontextprotocol/client';
import type { DestinationChange } from '../host';

/** What starting or using a server can make us ask the user. The signal withdraws the question. */
export interface ServerQuestions {
  askValue?(server: string, variable: string, signal?: AbortSignal): Promise<string | undefined>;
  confirmDestination?(change: DestinationChange, signal?: AbortSignal): Promise<boolean>;
  elicit?(server: string, request: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>;
  sample?(
    server: string,
    request: CreateMessageRequestParams,
    signal: AbortSignal,
  ): Promise<CreateMessageResult>;
}
