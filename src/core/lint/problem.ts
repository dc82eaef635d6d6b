import type { Span, TextEdit } from '../config/jsonc/text';
import { knownTokens, urlPasswords } from '../secrets/patterns';
import type { Code } from './codes';

export type Severity = 'error' | 'warning' | 'information' | 'hint';

export interface Problem {
  /** One of `codes`. */
  code: string;
  severity: Severity;
  message: string;
  span: Span;
  server?: string;
  /** Best first. Computed when read, since most are never asked for. */
  readonly fixes: Fix[];
}

export type Fix = { title: string } & (
  | { kind: 'edit'; edits: TextEdit[] }
  | { kind: 'store-secret'; server: string; variable: string; value: string; edits: TextEdit[] }
  | { kind: 'set-variable'; server: string; variable: string }
  | { kind: 'move-servers'; to: 'project' | 'local' | 'user' }
);

/** A problem as a check states it. */
export interface Finding {
  code: Code;
  severity: Severity;
  message: string;
  at: Span;
  fixes?: () => Fix[];
}

export type Report = (finding: Finding) => void;

export function problemOf({ code, severity, message, at, fixes }: Finding, server?: string): Problem {
  return {
    code,
    severity,
    message,
    span: { offset: at.offset, length: at.length },
    server,
    get fixes() {
      return fixes?.() ?? [];
    },
  };
}

export function editFix(title: string, edits: TextEdit[]): Fix {
  return { kind: 'edit', title, edits };
}

/** Text from the file as a message may show it: short, and with no recognisable secret. */
export function quoted(text: string): string {
  const masked = text.replace(knownTokens, '***').replace(urlPasswords, '***');
  return `"${masked.length > 100 ? `${masked.slice(0, 100)}…` : masked}"`;
}
