import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasSharedData, sharedData } from '../support/shared-data';
import { exampleTool, usePanel } from './panel-page';

interface RealTool {
  server: string;
  name: string;
  inputSchema: { properties?: object };
}

const panel = usePanel();

test('every LiveMCPBench schema gives a control for each property, or falls back to JSON', async (context) => {
  context.skip(!hasSharedData, 'The LiveMCPBench data is not beside this checkout.');
  const tools: RealTool[] = JSON.parse(
    readFileSync(join(sharedData, 'tool-search/livemcpbench/tools.json'), 'utf8'),
  );
  expect(tools).toHaveLength(527);

  const fallbacks: string[] = [];
  await panel.open();
  for (const { server, name, inputSchema } of tools) {
    await panel.post({ type: 'tool', tool: { ...exampleTool, server, name, inputSchema }, arguments: {} });
    const drawn = await panel.page.evaluate(drawnProperties);
    if (drawn)
      expect(drawn.sort(), `${server} ${name}`).toEqual(Object.keys(inputSchema.properties ?? {}).sort());
    else fallbacks.push(`${server} ${name}`);
  }
  await context.annotate(`${fallbacks.length} of ${tools.length} fall back to JSON. ${fallbacks.join(', ')}`);
  expect(fallbacks.length / tools.length).toBeLessThan(0.02);
});

/** The labels of the top-level fields that have a control, after rows were added to every list. */
function drawnProperties(): string[] | undefined {
  for (let depth = 0; depth < 3; depth++)
    for (const add of document.querySelectorAll<HTMLElement>('button[aria-label^="Add item"]')) add.click();
  if (document.querySelector('[aria-label="Arguments as JSON"]')) return undefined;
  const fields = [...(document.querySelector('.members')?.children ?? [])];
  return fields.flatMap((field) => {
    const label = field.querySelector('.label');
    const control =
      label instanceof HTMLLabelElement ? label.control : field.querySelector('input, select, textarea');
    return label && control ? [label.textContent] : [];
  });
}
