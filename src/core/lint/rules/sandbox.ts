import type { StdioEntry } from '../../config/entries/entry';
import type { ParsedSandbox } from '../../config/entries/read-sandbox';
import type { SandboxItem } from '../../config/entries/read-sandbox-lists';
import { insertBefore } from '../../config/jsonc/node-edits';
import { replace } from '../../config/jsonc/text';
import { readSandboxSetting } from '../../confinement/sandbox-setting';
import { grantLists, resolveItem, sandboxesOf } from '../../confinement/sandbox';
import { sandboxObstacleOf } from '../../sandbox/obstacle';
import type { LintedFile } from '../context';
import { editFix, type Finding, type Fix } from '../problem';
import { checkItem, withinLimit } from '../sandbox-items';
import type { LintedServer } from '../server';
import { personalPathIn } from './path-personal';

export function checkFileSandbox(file: LintedFile): void {
  const { sandbox, entries } = file.document;
  if (sandbox && !sandbox.isOn)
    file.report({
      code: 'sandbox.off',
      severity: 'warning',
      message:
        'This holds only for entries that have "sandboxEnabled": true, and none has. Add that to each local server.',
      at: sandbox.key,
    });
  const first = entries.find((parsed) => parsed.sandbox?.isOn);
  if (first?.sandbox && file.portable)
    file.report(
      {
        code: 'sandbox.unportable',
        severity: 'information',
        message:
          'Claude Code and Copilot ignore the sandbox, and run their own copies of a server outside it. Connect them through Patchbay, and it holds there too.',
        at: first.sandbox.key,
      },
      first.name,
    );
}

export function checkSandbox(server: LintedServer): void {
  const { entry, parsed, file } = server;
  const written = parsed.sandbox;
  if (!written || entry?.type !== 'stdio') return;
  const { context, document } = file;
  const { settings, scope } = context.sandboxContextOf?.(server.name, entry) ?? {
    settings: [],
    scope: server.scope,
  };
  const { sandbox } = sandboxesOf(entry, context.source.shared, settings, scope);
  if (sandbox) checkObstacle(server, entry, written);
  else if (!written.isOn && parsed.fields.get('sandbox')?.value.type === 'object') reportOff(server, written);

  const isOn = written.isOn || sandbox !== undefined;
  const ofFile = written.isOn ? (document.sandbox?.items ?? []) : [];
  const { kept, findings } = withinLimit([...ofFile, ...written.items], isOn);
  const itemContext = { text: document.text, isOn, scope, opened: sandbox?.allowRead ?? [] };
  const ownLists = settings.flatMap(({ shared, value }) => (shared ? [] : readSandboxSetting(value).lists));
  const isReplaced = ({ list }: SandboxItem): boolean =>
    context.source.shared && grantLists.includes(list) && ownLists.some((lists) => lists[list]);
  for (const item of kept) {
    const isLost =
      isReplaced(item) &&
      sandbox &&
      !sandbox[item.list].includes(resolveItem(item.list, item.node.value, scope));
    const finding =
      checkItem(item, itemContext) ??
      personalPathIn(item.node, file) ??
      (isLost ? replacedGrant(item, server.name) : undefined);
    if (finding) findings.push(finding);
  }
  // The file's own items are seen once for each entry that uses them.
  for (const finding of findings) {
    const id = `${finding.code} ${finding.at.offset}`;
    if (!file.reported.has(id)) server.report(finding);
    file.reported.add(id);
  }
}

function checkObstacle(server: LintedServer, entry: StdioEntry, { key }: ParsedSandbox): void {
  const obstacle = server.active ? sandboxObstacleOf(entry) : undefined;
  if (obstacle === undefined) return;
  const message = `The server does not start here. ${obstacle}`;
  server.report({ code: 'sandbox.unavailable', severity: 'warning', message, at: key });
}

function reportOff(server: LintedServer, { key }: ParsedSandbox): void {
  const { fields } = server.parsed;
  const [enabled, sandbox] = [fields.get('sandboxEnabled'), fields.get('sandbox')];
  const fixes = (): Fix[] => {
    const edit = enabled
      ? replace(enabled.value, 'true')
      : sandbox && insertBefore(server.file.document.text, sandbox, 'sandboxEnabled', true);
    return edit ? [editFix('Turn the sandbox on', [edit])] : [];
  };
  server.report({
    code: 'sandbox.off',
    // Whoever wrote `false` knows.
    severity: enabled ? 'hint' : 'warning',
    message: 'The server runs without a sandbox, so this has no effect. Write "sandboxEnabled": true.',
    at: key,
    fixes,
  });
}

function replacedGrant({ list, node }: SandboxItem, name: string): Finding {
  const message = `Your setting patchbay.sandbox has its own "${list}" for ${name}, which replaces this list. To grant this too, add it there.`;
  return { code: 'sandbox.grant', severity: 'information', message, at: node };
}
