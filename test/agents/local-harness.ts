import type { Editor, EditorOptions } from '../editor/support/editor';
import type { ToolCall } from './copilot';
import { assertOffline } from './offline';

/** What lets the editor's own agent run on the driver's model, with no account and no question of its own. */
export function withLocalHarness(options: EditorOptions): EditorOptions {
  assertOffline();
  const models = { 'editor/User/chatLanguageModels.json': [{ name: 'Scripted', vendor: 'scripted' }] };
  return { ...options, homeFiles: { ...options.homeFiles, ...models } };
}

export async function startLocalHarness(editor: Editor) {
  await editor.execute('workbench.action.chat.manage');
  await editor.evaluate(async ({ vscode }) => {
    while (!vscode.extensions.getExtension('GitHub.copilot-chat'))
      await new Promise((resolve) => vscode.extensions.onDidChange(resolve));
    await vscode.extensions.getExtension('GitHub.copilot-chat')!.activate();
  });
  await editor.tidy();
}

/** Starts a chat in which the model makes one of the calls in each turn. */
export async function askAgent(editor: Editor, ...calls: ToolCall[]) {
  await editor.execute('workbench.action.chat.newLocalChat');
  await editor.newChat();
  await editor.evaluate(({ model }, given) => {
    model.requests = [];
    model.replies = [...given.map(([call, input]) => [{ call, input }]), ['All done.']];
  }, calls);
  await editor.say('go');
}

/** Waits for the agent to end, and gives what the model was told of each call. */
export async function resultsOf(editor: Editor) {
  await editor.answers.last().getByText('All done.').waitFor();
  const { messages } = await editor.evaluate(({ model }) =>
    model.requests.findLast(({ tools }) => tools.length > 0)!,
  );
  return messages.filter((text) => text.startsWith('[result '));
}
