const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const vscode = require('vscode');
const { ScriptedModel } = require('./model.cjs');

exports.activate = (context) => {
  const model = new ScriptedModel();
  const nothing = () => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart('done')]);
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('scripted', model),
    vscode.lm.registerTool('driver_nothing', { invoke: nothing }),
  );

  const extension = vscode.extensions.getExtension('patchbay.mcp-patchbay');
  // `kept` is for what a test wants to find again in a later call.
  const scope = {
    vscode,
    model,
    extension,
    require,
    kept: {},
    get api() {
      return extension.exports;
    },
  };
  // As agent mode does, it calls a tool from inside a chat, which is where the editor puts its own question.
  vscode.chat.createChatParticipant(
    'driver.relay',
    async ({ prompt, toolInvocationToken }, _context, stream) => {
      await scope.kept.pause;
      const { content } = await vscode.lm.invokeTool(scope.kept.relay, {
        input: { text: prompt },
        toolInvocationToken,
      });
      stream.markdown(`Relayed ${content[0].value}`);
    },
  );

  const socket = connect(Number(process.env.PATCHBAY_DRIVER_PORT), '127.0.0.1');
  context.subscriptions.push({ dispose: () => socket.destroy() });
  createInterface({ input: socket }).on('line', async (line) => {
    const { id, source, argument } = JSON.parse(line);
    const reply = (outcome) => socket.write(`${JSON.stringify({ id, ...outcome })}\n`);
    try {
      // tsx wraps each named function in a call of `__name`.
      reply({ value: await new Function('__name', `return ${source}`)((named) => named)(scope, argument) });
    } catch (error) {
      reply({ error: String(error?.message ?? error) });
    }
  });
};
