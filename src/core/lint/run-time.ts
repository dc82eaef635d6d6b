import { entryKey } from '../config/entries/definition';
import { asWritten } from '../config/entries/entry';
import { sandboxFields } from '../config/entries/fields';
import { spanOf, type ConfigDocument, type ParsedEntry } from '../config/entries/parse';
import { endOf, type Span } from '../config/jsonc/text';
import type { Source } from '../config/sources/source';
import { fingerprint } from '../json';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Code } from './codes';
import { problemOf, type Finding, type Problem } from './problem';

/** These problems predict a failure, so a failure at the same place is not reported a second time. */
const predictsFailure = new Set<string>([
  'command.not-found',
  'path.not-found',
  'sandbox.item',
  'url.invalid',
  'value.placeholder',
  'variable.unset',
  'variable.unexpanded',
] satisfies Code[]);

/** What went wrong with the document's servers when they ran. An entry that was edited since has none. */
export function runTimeProblems(
  source: Source,
  { entries }: ConfigDocument,
  written: readonly Problem[],
  servers: readonly ServerSnapshot[],
): Problem[] {
  return servers.flatMap((server) => {
    const { definition, failure, notices, name } = server;
    if (!definition || (!failure && notices.length === 0)) return [];
    if (entryKey(definition) !== entryKey({ source, name })) return [];
    const parsed = entries.find((entry) => entry.name === name);
    if (!parsed || fingerprint(parsed.entry) !== fingerprint(definition.entry && asWritten(definition.entry)))
      return [];
    return findingsOf(server, parsed, written).map((finding) => problemOf(finding, name));
  });
}

function findingsOf(
  { failure, notices }: ServerSnapshot,
  parsed: ParsedEntry,
  written: readonly Problem[],
): Finding[] {
  const findings = notices.map((message): Finding => ({
    code: 'connection.notice',
    severity: 'information',
    message,
    at: parsed.nameSpan,
  }));
  if (!failure) return findings;
  const at = spanOf(parsed, failure.field);
  const isOfSandbox = sandboxFields.includes(String(failure.field[0]));
  const predicts = ({ code, span, server }: Problem): boolean =>
    code === 'sandbox.unavailable'
      ? isOfSandbox && server === parsed.name
      : predictsFailure.has(code) && overlap(span, at);
  if (written.some(predicts)) return findings;
  // A server that waits for a sign-in has nothing wrong with its entry.
  const severity = failure.needs === 'sign-in' ? 'information' : 'warning';
  return [{ code: 'connection.failed', severity, message: failure.message, at }, ...findings];
}

function overlap(a: Span, b: Span): boolean {
  return a.offset < endOf(b) && b.offset < endOf(a);
}
