import type { ConfigDocument } from '../config/entries/parse';
import type { LintContext, LintedFile } from './context';
import { problemOf, type Problem } from './problem';
import { checkCommand } from './rules/command-not-found';
import { checkContainer } from './rules/container';
import { checkSettingsFile } from './rules/file-settings';
import { checkUnreadFile } from './rules/file-unread';
import { checkCollisions } from './rules/name-collision';
import { checkReservedName } from './rules/name-reserved';
import { checkPinning } from './rules/package-unpinned';
import { checkPaths } from './rules/path-not-found';
import { checkPersonalPaths } from './rules/path-personal';
import { checkFileSandbox, checkSandbox } from './rules/sandbox';
import { checkLiteralSecrets } from './rules/secret-literal';
import { checkPlainHttp } from './rules/secret-plain-http';
import { checkTransport } from './rules/type-unsupported';
import { checkPlaceholders } from './rules/value-placeholder';
import { checkSpaces } from './rules/value-spaces';
import { checkGuardedVariables } from './rules/variable-guarded';
import { checkUnexpanded } from './rules/variable-unexpanded';
import { checkUnportableVariables } from './rules/variable-unportable';
import { checkUnsetVariables } from './rules/variable-unset';
import { LintedServer } from './server';

const fileRules = [checkSettingsFile, checkUnreadFile, checkCollisions, checkFileSandbox];

/** Order matters: a rule that finds a cause runs first, so a placeholder is not also reported as a missing path. */
const serverRules = [
  checkReservedName,
  checkTransport,
  checkPlaceholders,
  checkUnexpanded,
  checkSpaces,
  checkPersonalPaths,
  checkUnportableVariables,
  checkGuardedVariables,
  checkUnsetVariables,
  checkLiteralSecrets,
  checkPlainHttp,
  checkCommand,
  checkContainer,
  checkPaths,
  checkPinning,
  checkSandbox,
];

/** Every problem of a document, the parser's included, in the order of the text. */
export function lint(document: ConfigDocument, context: LintContext): Problem[] {
  const plugin = isPlugin(document, context);
  const problems = document.problems.filter(({ code }) => !plugin || code !== 'file.flat');
  const file: LintedFile = {
    document,
    context,
    plugin,
    portable: context.source.format !== 'editor-settings',
    reported: new Set(),
    report: (finding, server) => problems.push(problemOf(finding, server)),
  };
  for (const rule of fileRules) rule(file);
  for (const parsed of document.entries) {
    const server = new LintedServer(parsed, file);
    for (const rule of serverRules) rule(server);
  }
  return problems
    .filter(({ code }) => !context.disabledCodes.includes(code))
    .sort((a, b) => a.span.offset - b.span.offset);
}

function isPlugin({ text }: ConfigDocument, { source, places, machine, loaded }: LintContext): boolean {
  if (source.format !== 'mcp-json') return false;
  if (machine.kindOf('.claude-plugin', places.fileFolder) === 'folder') return true;
  return !loaded && /\$\{(?:CLAUDE_PLUGIN_|user_config\.)/.test(text);
}
