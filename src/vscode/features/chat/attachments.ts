import mime from 'mime/lite';
import * as vscode from 'vscode';
import { messageOf, partsOf, shorten, textBlock, type Attachment, type Part } from '../../../core';

const maxLength = 1_000_000;

async function partsAt(uri: vscode.Uri, range?: vscode.Range): Promise<Part[]> {
  const { fs } = vscode.workspace;
  const mimeType = mime.getType(uri.path);
  if (mimeType?.startsWith('image/') && mimeType !== 'image/svg+xml') {
    return partsOf({
      content: [{ type: 'image', mimeType, data: Buffer.from(await fs.readFile(uri)).toString('base64') }],
    });
  }
  const isOpen = vscode.workspace.textDocuments.some(
    (document) => document.uri.toString() === uri.toString(),
  );
  if (!isOpen && (await fs.stat(uri)).type & vscode.FileType.Directory) {
    return [
      textBlock(`A folder that holds: ${(await fs.readDirectory(uri)).map(([name]) => name).join(', ')}`),
    ];
  }
  return [
    textBlock(shorten((await vscode.workspace.openTextDocument(uri)).getText(range), maxLength) || '(empty)'),
  ];
}

async function attachmentOf({
  id,
  value,
  modelDescription,
}: vscode.ChatPromptReference): Promise<Attachment> {
  const place =
    value instanceof vscode.Uri
      ? { uri: value, range: undefined }
      : value instanceof vscode.Location
        ? value
        : undefined;
  if (!place) {
    const text =
      typeof value === 'string' ? shorten(value, maxLength) : '[It is of a kind that @mcp cannot read.]';
    return {
      type: 'attachment',
      parts: [textBlock(`The user attached ${modelDescription ?? id}:\n${text}`)],
    };
  }
  const { uri, range } = place;
  const lines = range ? `, lines ${range.start.line + 1} to ${range.end.line + 1}` : '';
  const parts = await partsAt(uri, range).catch((error: unknown) => [
    textBlock(`[It cannot be read: ${messageOf(error)}]`),
  ]);
  return {
    type: 'attachment',
    parts: [
      textBlock(`The user attached ${uri.scheme === 'file' ? uri.fsPath : uri.toString(true)}${lines}:\n`),
      ...parts,
    ],
  };
}

/** What the user attached to a request. An open file is read as it stands in the editor, saved or not. */
export function attachmentsOf({ references }: vscode.ChatRequest): Promise<Attachment[]> {
  return Promise.all(references.map(attachmentOf));
}
