import { expect, test } from 'vitest';
import { prefillOf } from '../../src/core/calls/history-prefill';
import { exampleTool, usePanel } from './panel-page';

const panel = usePanel();
const string = { type: 'string' };
const properties = {
  command: string,
  pin: { type: 'integer' },
  force: { type: 'boolean' },
  lines: { type: 'array', items: string },
};
const confirm = () => panel.button('The marked values are complete as they are');

async function openPast(args: unknown, altered?: (string | number)[][]) {
  const tool = { ...exampleTool, inputSchema: { properties, required: ['force'] } };
  await panel.open(tool);
  await panel.post({ type: 'tool', tool, ...prefillOf({ arguments: args, isExact: false, altered }) });
}

async function retype(name: string, text: string) {
  await panel.field(name).press('Control+A');
  await panel.page.keyboard.type(text);
}

test('a mark stays while the text around a mask is edited, and follows its row', async () => {
  await openPast({ lines: ['plain', 'Bearer ••••'] }, [['lines', 1]]);
  await panel.field('lines 2').pressSequentially('x');
  await panel.button('Move lines 2 up').click();
  expect(await panel.run()).toBeUndefined();
  expect(await panel.hasFocus(panel.field('lines 1'))).toBe(true);
  await retype('lines 1', 'Bearer abc');
  expect(await panel.run()).toEqual({ force: false, lines: ['Bearer abc', 'plain'] });
});

test('a masked number is entered again as a number', async () => {
  await openPast({ pin: '••••' }, [['pin']]);
  expect(await panel.descriptionOf('pin')).toContain('The history masked a secret here.');
  await retype('pin', '1234');
  expect(await panel.run()).toEqual({ pin: 1234, force: false });
});

test('text of the user’s own that looks like a mask can be confirmed, but only after an edit', async () => {
  await openPast({ command: 'cd ${HOME}; login ••••' }, [['command']]);
  expect(await confirm().count()).toBe(0);
  await retype('command', 'cd ${HOME}; login abc');
  expect(await panel.run()).toBeUndefined();
  await confirm().click();
  expect(await panel.run()).toEqual({ command: 'cd ${HOME}; login abc', force: false });
});

test('a list that lost rows waits for them, whatever else is edited', async () => {
  await openPast({ lines: ['one'] }, [['lines']]);
  await retype('lines 1', 'first');
  expect(await panel.run()).toBeUndefined();
  await panel.button('Add item to lines').click();
  await panel.page.keyboard.type('second');
  expect(await panel.run()).toEqual({ force: false, lines: ['first', 'second'] });
});

test('a call that was stored without the paths is marked by its text', async () => {
  await openPast({ command: '${TOKEN}', lines: ['••••', 'whole', 'abc… (9000 characters in all)'] });
  const marked = ['command', 'lines 1', 'lines 2', 'lines 3'].map((name) =>
    panel.field(name).getAttribute('aria-invalid'),
  );
  expect(await Promise.all(marked)).toEqual(['true', 'true', 'false', 'true']);
});

test('a call whose arguments were stored as one cut text does not run without them', async () => {
  await openPast('{"command":"abc…');
  expect(await panel.run()).toBeUndefined();
  expect(await panel.page.getByRole('alert').innerText()).toContain('The history did not keep all');
  await retype('command', 'ls');
  expect(await panel.run()).toEqual({ command: 'ls', force: false });
});
