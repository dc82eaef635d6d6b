import { expect, test } from 'vitest';
import { usePanel } from './panel-page';

const panel = usePanel();

const hostile = [
  '"><img class="planted" src="/planted" onerror="alert(1)"><script class="planted">alert(1)</script>',
  '<a class="planted" href="command:workbench.action.quit">a</a><style class="planted">*{display:none}</style>',
  '[b](command:workbench.action.quit) <command:workbench.action.quit> [c](javascript:alert(1))',
  '[d](vscode://file/x) [e](file:///x) [f](//127.0.0.1/x) [g](/x) ![h](command:workbench.action.quit)',
].join('\n\n');

async function expectInert(): Promise<void> {
  expect(await panel.page.locator('#panel :is(.planted, [href], [style], img, iframe, script)').count()).toBe(
    0,
  );
  expect(await panel.page.locator('#panel').innerText()).toContain('<img class="planted"');
}

test('a tool whose every string is hostile is shown as text', async () => {
  const notes = { title: hostile, description: hostile };
  await panel.open({
    ...notes,
    server: hostile,
    name: hostile,
    fullName: hostile,
    annotations: { title: hostile },
    permission: { verdict: 'ask', reason: hostile },
    inputSchema: {
      ...notes,
      type: 'object',
      required: [hostile],
      properties: {
        [hostile]: {
          ...notes,
          type: 'string',
          format: hostile,
          default: hostile,
          examples: [hostile],
          const: 1,
        },
        choice: { ...notes, enum: [hostile] },
        unknown: { ...notes, type: hostile },
        union: {
          anyOf: [
            { ...notes, type: 'string', format: hostile },
            { ...notes, type: 'number' },
          ],
        },
        list: { ...notes, type: 'array', items: { ...notes, properties: { [hostile]: notes } } },
      },
    },
  });
  await panel.button('Add item to list').click();
  expect(await panel.run()).toBeUndefined();
  await expectInert();
  await panel.button('JSON').click();
  await panel.page.getByText('Input schema').click();
  await expectInert();
  await panel.post({ type: 'running' });
  await panel.post({ type: 'progress', progress: 1, message: hostile });
  await expectInert();
  await panel.post({ type: 'failed', kind: 'connection', message: hostile });
  await expectInert();
  expect(await panel.page.getByRole('link').count()).toBe(0);
});

test('a hostile result has no markup, and no link but the one that reads from its server', async () => {
  await panel.open();
  const uri = 'command:workbench.action.quit';
  await panel.show({
    content: [
      { type: 'text', text: `## Markdown\n\n${hostile}` },
      { type: 'text', text: JSON.stringify({ [hostile]: hostile }) },
      { type: 'image', data: hostile, mimeType: hostile },
      { type: 'audio', data: hostile, mimeType: 'text/html' },
      { type: 'resource', resource: { uri: hostile, text: hostile, mimeType: 'text/html' } },
      { type: 'resource_link', uri, name: hostile, description: hostile, mimeType: hostile },
    ],
    structuredContent: { [hostile]: [hostile] },
  });
  await expectInert();
  await panel.page.getByRole('link').click();
  expect(await panel.takeSent()).toEqual([{ type: 'openResource', uri }]);
});

test('a remote image in Markdown is a link, and is not loaded', async () => {
  await panel.open();
  await panel.show({ content: [{ type: 'text', text: '![chart](http://127.0.0.1/chart.png)' }] });
  expect(await panel.page.locator('img, [href]:not(link)').count()).toBe(0);
  expect(await panel.page.getByRole('link').innerText()).toBe('Image: chart');
});

test('the page’s policy would stop markup that got in', async () => {
  await panel.open();
  const blocked = await panel.page.evaluate(
    () =>
      new Promise<string[]>((resolve) => {
        const directives = new Set<string>();
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
          if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort());
        });
        document.body.insertAdjacentHTML('beforeend', '<img src="/x" style="color: red" onerror="alert(1)">');
      }),
  );
  expect(blocked).toEqual(['img-src', 'script-src-attr', 'style-src-attr']);
  await panel.open();
  panel.troubles.length = 0;
});
