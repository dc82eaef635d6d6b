import type { Finding } from './problem';

/** What a check says about one permission rule. */
export interface RuleFinding extends Pick<Finding, 'code' | 'severity' | 'message'> {
  /** The rule as it was probably meant. */
  meant?: string;
  /** The rule may apply in another project, so removing it is not offered. */
  isNeededElsewhere?: boolean;
}
