import { expect, test } from 'vitest';
import { usePanel } from './panel-page';

const panel = usePanel();
const status = () => panel.page.getByRole('status');

test('the header tells what the tool is, whether it may run, and what it costs', async () => {
  await panel.open({
    title: 'Add a note',
    description: `\n    Adds a **note**.\n\n    ${'word '.repeat(200)}The end.`,
    annotations: { destructiveHint: true, openWorldHint: false },
    permission: { verdict: 'ask', reason: 'A rule asks.' },
  });
  const header = panel.page.locator('header');
  const parts = [
    'Add a note',
    'mcp__notes__add_note',
    'Adds a **note**.\n\nword',
    'Destructive',
    'Closed world',
    'Asks first A rule asks.',
    'about 120 tokens',
    'estimate',
  ];
  for (const part of parts) expect(await header.innerText()).toContain(part);
  expect(await header.innerText()).not.toContain('The end.');
  await panel.button('More').click();
  expect(await header.innerText()).toContain('The end.');
});

test.each(['Control+Enter', 'Meta+Enter'])('%s runs once, and adds no line to the text', async (keys) => {
  await panel.openForm({ body: { type: 'string' } });
  await expect.poll(() => panel.hasFocus(panel.field('body'))).toBe(true);
  await panel.page.keyboard.type('hi');
  await panel.page.keyboard.press(keys);
  await panel.page.keyboard.press(keys);
  expect(await panel.takeSent()).toEqual([{ type: 'run', arguments: { body: 'hi' } }]);
  expect(await panel.field('body').inputValue()).toBe('hi');
});

test('a running call shows its progress, and can be cancelled from the keyboard', async () => {
  await panel.open();
  await panel.button('Run').press('Enter');
  const bar = panel.page.getByRole('progressbar');
  expect(await bar.getAttribute('value')).toBeNull();
  await panel.post({ type: 'progress', progress: 2, total: 5, message: 'Indexing' });
  expect(await status().innerText()).toBe('Running… 2 of 5 Indexing');
  expect(await bar.getAttribute('value')).toBe('2');

  await panel.page.keyboard.press('Tab');
  await panel.page.keyboard.press('Enter');
  expect(await panel.takeSent()).toEqual([{ type: 'run', arguments: {} }, { type: 'cancel' }]);
  await panel.post({ type: 'failed', kind: 'cancelled', message: 'You cancelled the call.' });
  await panel.post({ type: 'progress', progress: 3 });
  expect(await status().innerText()).toContain('Cancelled');
  expect(await panel.button('Cancel').count()).toBe(0);
  expect(await panel.hasFocus(panel.button('Run'))).toBe(true);
});

test('a success, a tool’s error, a refusal and a broken connection each look their own way', async () => {
  await panel.open();
  await panel.page.evaluate(() => {
    const colours = {
      'testing-iconPassed': 'green',
      'editorWarning-foreground': 'orange',
      'editorInfo-foreground': 'blue',
      errorForeground: 'red',
    };
    for (const [name, colour] of Object.entries(colours))
      document.body.style.setProperty(`--vscode-${name}`, colour);
  });
  const colours = new Set<string>();
  const expectStatus = async (text: string) => {
    expect(await status().innerText()).toContain(text);
    colours.add(await status().evaluate((element) => getComputedStyle(element).borderLeftColor));
  };
  await panel.show({ content: [] });
  await expectStatus('Succeeded 1.2 s · 2.0 KB · about 512 tokens');
  await panel.show({ content: [{ type: 'text', text: 'No such note' }], isError: true });
  await expectStatus('The tool reported an error');
  await panel.post({ type: 'failed', kind: 'refused', message: 'A rule denies it.' });
  await expectStatus('Refused');
  await panel.post({ type: 'failed', kind: 'connection', message: 'The server exited.' });
  await expectStatus('Connection problem');
  expect(colours.size).toBe(4);

  await panel.button('Show Server Log').click();
  expect(await panel.takeSent()).toEqual([{ type: 'showLog' }]);
});
