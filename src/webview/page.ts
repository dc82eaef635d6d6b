/** The addresses of the bundle and its stylesheet, the origin they come from, and a fresh random nonce. */
export type PageSources = Record<'script' | 'style' | 'cspSource' | 'nonce', string>;

/** The tool panel's page. Its policy keeps a server's text from running or from reaching the network. */
export function panelPage({ script, style, cspSource, nonce }: PageSources): string {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${cspSource}`,
    'worker-src blob:',
    'img-src data: blob:',
    'media-src data: blob:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${attribute(policy)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>MCP tool</title>
    <link rel="stylesheet" href="${attribute(style)}">
  </head>
  <body>
    <main id="panel"></main>
    <script nonce="${attribute(nonce)}" src="${attribute(script)}"></script>
  </body>
</html>
`;
}

function attribute(value: string): string {
  return value.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
}
