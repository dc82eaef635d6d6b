const vscode = require('vscode');

function describe(part) {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part instanceof vscode.LanguageModelToolCallPart)
    return `[call ${part.name} ${JSON.stringify(part.input)}]`;
  if (part instanceof vscode.LanguageModelToolResultPart)
    return `[result ${part.content.map(describe).join('')}]`;
  if (part instanceof vscode.LanguageModelThinkingPart) return `[thinking ${part.metadata.signature}]`;
  return `[data ${part.mimeType}]`;
}

/** A language model that plays `replies` in order, and notes each request. */
exports.ScriptedModel = class {
  /** Each is a list of steps: a text, `{ call, input }`, `{ signature }`, `{ fail }` or `{ hang: true }`. */
  replies = [];
  requests = [];
  toolCalling = true;
  maxInputTokens = 100_000;
  changed = new vscode.EventEmitter();
  onDidChangeLanguageModelChatInformation = this.changed.event;
  calls = 0;

  provideLanguageModelChatInformation() {
    const { toolCalling, maxInputTokens } = this;
    const names = { id: 'scripted', name: 'Scripted Model', family: 'scripted', version: '1' };
    const capabilities = { toolCalling, imageInput: true };
    return [
      {
        ...names,
        maxInputTokens,
        maxOutputTokens: 4000,
        capabilities,
        isUserSelectable: true,
        isDefault: true,
      },
    ];
  }

  async provideLanguageModelChatResponse(_model, messages, { tools = [] }, progress, token) {
    this.requests.push({ messages: messages.map(({ content }) => content.map(describe).join('')), tools });
    for (const step of this.replies.shift() ?? ['The script has ended.']) {
      if (typeof step === 'string') progress.report(new vscode.LanguageModelTextPart(step));
      else if (step.signature) progress.report(new vscode.LanguageModelThinkingPart('Hmm.', 'id', step));
      else if (step.fail) throw vscode.LanguageModelError.Blocked(step.fail);
      else if (step.hang) await new Promise((resolve) => token.onCancellationRequested(resolve));
      else
        progress.report(
          new vscode.LanguageModelToolCallPart(`call${++this.calls}`, step.call, step.input ?? {}),
        );
    }
  }

  async provideTokenCount(_model, text) {
    return Math.ceil(String(text).length / 4);
  }
};
