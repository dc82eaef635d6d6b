import type { Code } from '../../lint/codes';
import { editFix, quoted, type Finding, type Fix, type Report } from '../../lint/problem';
import { removeMembers } from '../jsonc/node-edits';
import { kindOf, type JsonNode, type ObjectNode, type Property } from '../jsonc/nodes';
import type { Span } from '../jsonc/text';
import type { Source } from '../sources/source';

/** What the readers of a document's parts share: its text, and the ways to say that something is wrong. */
export class ParseContext {
  /** The first error's message. */
  fault: string | undefined;

  constructor(
    readonly text: string,
    /** The editor's settings are for Patchbay alone, and of the others Copilot reads only `mcp-json`. */
    readonly format: Source['format'],
    private readonly sink: Report,
  ) {}

  report(finding: Finding): void {
    if (finding.severity === 'error') this.fault ??= finding.message;
    this.sink(finding);
  }

  /** Reports an error, which keeps the entry from loading. */
  fail(code: Code, at: Span, message: string, fixes?: () => Fix[]): void {
    this.report({ code, severity: 'error', message, at, fixes });
  }

  warn(code: Code, at: Span, message: string, fixes?: () => Fix[]): void {
    this.report({ code, severity: 'warning', message, at, fixes });
  }

  /** Warns about something that Patchbay understands and Claude Code or Copilot does not. The message says which. */
  unportable(code: Code, at: Span, message: string, fixes?: () => Fix[]): void {
    if (this.format !== 'editor-settings') this.warn(code, at, message, fixes);
  }

  wrongType(label: string, node: JsonNode, expected: string): void {
    this.fail('value.type', node, `${label} must be ${expected}, not ${kindOf(node)}.`);
  }

  removal(parent: ObjectNode, property: Property): () => Fix[] {
    return () => [
      editFix(`Remove ${quoted(property.key.value)}`, removeMembers(this.text, parent, [property])),
    ];
  }

  /** The properties that count. Those that a later one overrides are reported. */
  propertiesOf(node: ObjectNode): readonly Property[] {
    if (node.members.length < 2) return node.members;
    const winners = new Map<string, Property>();
    for (const property of node.members) {
      const { value: key } = property.key;
      const earlier = winners.get(key);
      if (earlier) {
        const message = `${quoted(key)} appears again below, and only the last one counts. Remove or rename this one.`;
        this.warn('key.duplicate', earlier.key, message, this.removal(node, earlier));
      }
      winners.set(key, property);
    }
    return winners.size === node.members.length ? node.members : [...winners.values()];
  }
}
