import * as vscode from 'vscode';
import type { Browser } from '../../core';
import { openWebPage } from '../ui/open-web-page';
import { plain } from '../ui/plain-text';

export const browser: Browser = {
  async externalUrl(url) {
    const external = (await vscode.env.asExternalUri(vscode.Uri.parse(url))).toString(true);
    // A forwarded port comes back as 127.0.0.1, and a pre-registered redirect says localhost.
    return external === url.replace('localhost', '127.0.0.1') ? url : external;
  },
  async open(url) {
    await openWebPage(url);
  },
  async askClientSecret(clientId) {
    return vscode.window.showInputBox({
      title: plain(`Client secret of ${clientId}`),
      prompt: "Leave it empty if the client has none. It is kept in the editor's secret storage.",
      password: true,
      ignoreFocusOut: true,
    });
  },
};
