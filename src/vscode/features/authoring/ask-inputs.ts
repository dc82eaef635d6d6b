import * as vscode from 'vscode';
import {
  lookUpVariable,
  placesOf,
  replaceVariables,
  writtenDefault,
  type Definition,
  type DraftInput,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';

type Needs = Pick<Services, 'config' | 'host'>;

function askInput(server: string, input: DraftInput, suggestion: string | undefined): Promise<string> {
  const title = plain(`${server} needs a value for \${${input.variable}}`);
  const prompt = plain(input.description ?? `The value of the input "${input.id}"`);
  if (input.options.length === 0)
    return answered(
      vscode.window.showInputBox({
        title,
        prompt,
        value: suggestion,
        password: input.isPassword,
        validateInput: (text) =>
          text.trim() === '' && writtenDefault(input) !== undefined ? 'Enter a value.' : undefined,
        ignoreFocusOut: true,
      }),
    );
  const items = input.options
    .toSorted((a, b) => Number(b === suggestion) - Number(a === suggestion))
    .map((value) => ({
      label: plain(value),
      description: value === suggestion ? 'default' : undefined,
      value,
    }));
  return answered(showPick(items, { title, placeHolder: prompt })).then(({ value }) => value);
}

/** Asks for the inputs of a server that is being added. */
export async function askInputs(
  { name, source }: Definition,
  inputs: readonly DraftInput[],
  { config, host }: Needs,
): Promise<Map<DraftInput, string>> {
  const places = placesOf(source, config.current.workspace.folders, host.home);
  // A default comes with the file, which must not get to read the user's environment through it.
  const expand = (text: string): string =>
    replaceVariables(text, (variable) => lookUpVariable(variable, { places, env: {}, remote: false })?.value);
  const answers = new Map<DraftInput, string>();
  for (const input of inputs)
    answers.set(input, await askInput(name, input, input.default && expand(input.default)));
  return answers;
}
