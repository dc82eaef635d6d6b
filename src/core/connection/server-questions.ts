import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestParams,
  ElicitResult,
} from '@modelcontextprotocol/client';
import type { DestinationChange } from '../host';

/** The questions that starting or using a server can raise. The signal withdraws the question. */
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
