import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import {
  draftFromValue,
  fillTemplate,
  gatewayName,
  readServerInput,
  serverNameFault,
  templates,
  type Drafts,
  type Template,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { livePick } from '../../ui/pickers/live-pick';
import { plain } from '../../ui/plain-text';
import { addDrafts } from './add-drafts';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'dialogs' | 'files' | 'host' | 'permissions' | 'sandboxes' | 'servers' | 'values'
>;

interface Way extends vscode.QuickPickItem {
  read(): Drafts | Promise<Drafts>;
  isUnseen?: boolean;
  isFault?: boolean;
}

const title = 'Add Server';

export function askServerName(
  heading: string,
  value: string,
  faultOf?: (name: string) => string | undefined,
): Promise<string> {
  const validateInput = (text: string): string | undefined => {
    const name = text.trim();
    const fault =
      name === gatewayName
        ? `"${name}" is the name of Patchbay's own gateway.`
        : (serverNameFault(name) ?? faultOf?.(name));
    return fault && plain(fault);
  };
  const prompt = "The server's name, by which rules and models know its tools.";
  return answered(
    vscode.window.showInputBox({ title: heading, value, prompt, validateInput, ignoreFocusOut: true }),
  ).then((name) => name.trim());
}

async function fromTemplate(template: Template, { config, host }: Needs): Promise<Drafts> {
  const { folders } = config.current.workspace;
  const bases = folders.length > 0 ? folders : [host.home];
  const answers: Record<string, string> = {};
  for (const { placeholder, prompt, suggestion } of template.questions) {
    const validateInput = (text: string): string | vscode.InputBoxValidationMessage | undefined => {
      const path = text.trim().replace(/^~(?=[\\/])/, () => host.home);
      if (path === '') return 'Enter a path.';
      if (path.includes('${') || bases.some((base) => existsSync(resolve(base, path)))) return undefined;
      return {
        message: 'There is no such file, so the server will create an empty one.',
        severity: vscode.InputBoxValidationSeverity.Warning,
      };
    };
    const box = {
      title: `${title}: ${template.label}`,
      prompt,
      value: suggestion,
      validateInput,
      ignoreFocusOut: true,
    };
    answers[placeholder] = (await answered(vscode.window.showInputBox(box))).trim();
  }
  return draftFromValue(fillTemplate(template, answers), template.name);
}

async function fromInput(): Promise<Drafts> {
  const validateInput = (text: string): string | undefined => {
    const { drafts, faults } = readServerInput(text);
    return drafts.length > 0 ? undefined : plain(faults.join(' '));
  };
  const prompt = 'A command, a URL, JSON or a "claude mcp add" line.';
  const placeHolder = 'npx -y @modelcontextprotocol/server-memory';
  return readServerInput(
    await answered(
      vscode.window.showInputBox({ title, prompt, placeHolder, validateInput, ignoreFocusOut: true }),
    ),
  );
}

function typedWay(text: string): Way {
  const read = readServerInput(text);
  const { drafts, faults } = read;
  if (drafts.length === 0)
    return {
      label: '$(warning) This is not a server yet',
      detail: plain(faults.join(' ')),
      read: () => read,
      isFault: true,
    };
  return {
    label: `$(add) Add ${plain(drafts.map(({ name }) => name).join(', '))}`,
    description: faults.length > 0 ? plain(`Left out: ${faults.join(' ')}`) : undefined,
    detail: plain(drafts.map(({ value }) => JSON.stringify(value)).join(' ')),
    read: () => read,
  };
}

function waysFor(text: string, services: Needs): Way[] {
  const fitting = templates
    .filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()))
    .map((template): Way => ({
      label: template.label,
      description: template.description,
      detail: `Needs ${template.needs}`,
      iconPath: new vscode.ThemeIcon('package'),
      read: () => fromTemplate(template, services),
    }));
  if (text !== '') return [...fitting, typedWay(text)];
  const fromClipboard = async (): Promise<Drafts> => readServerInput(await vscode.env.clipboard.readText());
  return [
    {
      label: '$(terminal) Command or URL…',
      description: 'A program to start, or a remote server',
      read: fromInput,
    },
    {
      label: '$(clippy) From the Clipboard',
      description: 'JSON or a "claude mcp add" line',
      read: fromClipboard,
      isUnseen: true,
    },
    ...fitting,
  ];
}

export async function addServer(services: Needs): Promise<void> {
  const way = await livePick({
    title,
    placeholder: 'Pick a template, or paste a command, a URL, JSON or a "claude mcp add" line',
    itemsFor: (text) => waysFor(text.trim(), services),
    canPick: ({ isFault }) => !isFault,
  });
  const { drafts, faults } = await way.read();
  const [first, second] = drafts;
  if (!first) throw new Error(faults.join(' '));
  if (faults.length > 0) tell(`Left out: ${faults.join(' ')}`);
  const named = second ? drafts : [{ ...first, name: await askServerName(title, first.name) }];
  await addDrafts(named, services, { isUnseen: way.isUnseen ?? false });
}
