export type Verdict = 'allow' | 'ask' | 'deny';

/** Where a rule is written. */
export interface RuleOrigin {
  label: string;
  path: string;
  /** The keys that lead to its list in that file. */
  pointer: readonly string[];
  folder?: string;
  shared: boolean;
}

export interface Condition {
  /** A dotted path into the arguments. */
  argument: string;
  pattern: string;
}

export interface RulePattern {
  list: Verdict;
  /** The part that names servers and tools. */
  names: string;
  condition?: Condition;
}

export interface Rule extends RulePattern {
  text: string;
  origin: RuleOrigin;
}
