import * as vscode from 'vscode';
import { oneLine, type QuestionButton } from '../../../core';
import type { ShownQuestion } from './question';
import { answerCommand, type AnswerTokens } from './answer-tokens';

const escape = (text: string): string => text.replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);

/** `replaced` when another question took the page. */
type Closing = 'closed' | 'replaced';

/** Shows a whole question in a tab. The page has no script, and no button on it has the focus to begin with. */
export class ReviewPage {
  private open: { question: ShownQuestion; panel: vscode.WebviewPanel; closed: Promise<Closing> } | undefined;

  constructor(
    private readonly media: vscode.Uri,
    private readonly tokens: AnswerTokens,
  ) {}

  /**
   * Resolves when the page closes, which it does when the question ends. There is one page at a time, or a
   * double click could answer the question that lay beneath.
   */
  show(question: ShownQuestion, { preserveFocus = false } = {}): Promise<Closing> {
    if (question.signal.aborted) return Promise.resolve('closed');
    if (this.open?.question === question) {
      this.open.panel.reveal(undefined, preserveFocus);
      return this.open.closed;
    }
    const replaced = this.open;
    this.open = undefined;
    replaced?.panel.dispose();
    const panel = vscode.window.createWebviewPanel(
      'patchbay.review',
      oneLine(question.title, 40),
      // Over the user's file it would take the keyboard all the same.
      { viewColumn: preserveFocus ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active, preserveFocus },
      { enableCommandUris: [answerCommand], enableFindWidget: true, localResourceRoots: [this.media] },
    );
    const gone = new AbortController();
    const closed = new Promise<Closing>((resolve) => {
      panel.onDidDispose(() => {
        const isCurrent = this.open?.panel === panel;
        if (isCurrent) this.open = undefined;
        gone.abort();
        resolve(isCurrent ? 'closed' : 'replaced');
      });
    });
    question.signal.addEventListener('abort', () => void panel.dispose(), { signal: gone.signal });
    panel.webview.html = this.htmlOf(question, panel.webview, gone.signal);
    this.open = { question, panel, closed };
    return closed;
  }

  private htmlOf(question: ShownQuestion, webview: vscode.Webview, gone: AbortSignal): string {
    const { title, detail, quote, link, choices, refusal, isDangerous } = question;
    const anchor = (offer: QuestionButton, attributes: string): string => {
      const { command, arguments: args } = this.tokens.commandFor(offer, gone);
      const href = `command:${command}?${encodeURIComponent(JSON.stringify(args))}`;
      return `<a ${attributes} href="${href}" title="">${escape(offer.label)}</a>`;
    };
    const style = webview.asWebviewUri(vscode.Uri.joinPath(this.media, 'review.css')).toString();
    return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${escape(webview.cspSource)}">
    <title>${escape(title)}</title>
    <link rel="stylesheet" href="${escape(style)}">
  </head>
  <body>
    <main class="${isDangerous ? 'review dangerous' : 'review'}">
      <h1>${escape(title)}</h1>
      <p class="detail">${escape(detail)}</p>
      ${link ? `<p>${anchor(link, '')}</p>` : ''}
      ${quote === '' ? '' : `<pre>\n${escape(quote)}</pre>`}
      <footer>${[refusal, ...choices].map((offer) => anchor(offer, 'role="button"')).join('')}</footer>
    </main>
  </body>
</html>
`;
  }
}
