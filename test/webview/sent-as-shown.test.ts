import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, type TestContext } from 'vitest';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { hasSharedData, sharedData } from '../support/shared-data';
import { usePanel } from './panel-page';
import { readShownForm, withLabelsRead } from './shown-form';

const panel = usePanel();
const forms = Number(process.env.PATCHBAY_FORMS ?? 40);
const timeout = forms * 12_000;

const names = fc.constantFrom('a', 'b', 'status', 'text', '0', '12', 'x.y', 'x y', 'length', 'é');
const scalars = fc.constantFrom<object>(
  { type: 'string' },
  { type: 'string', default: 'preset' },
  { type: 'string', format: 'password' },
  { type: 'integer' },
  { type: 'number', default: 2.5 },
  { type: 'boolean' },
  { type: 'boolean', default: true },
  { enum: ['red', 'green', ''] },
  { enum: [1, '1', false, null] },
  { const: 'fixed' },
  { type: ['string', 'null'] },
  { type: 'object' },
  { type: 'array', items: { type: 'string' }, default: ['one', 'two'] },
  { $ref: '#/$defs/node' },
  {},
);
const node = { type: 'object', properties: { name: { type: 'string' }, next: { $ref: '#/$defs/node' } } };
const { object: objects } = fc.letrec<Record<'any' | 'object', object>>((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: scalars, weight: 4 },
    { arbitrary: tie('object'), weight: 3 },
    tie('any').map((items) => ({ type: 'array', items })),
    tie('object').map((items) => ({ type: 'array', items })),
    tie('any').map((schema) => ({ anyOf: [schema, { type: 'null' }] })),
    fc.tuple(tie('any'), tie('any')).map((anyOf) => ({ anyOf })),
  ),
  object: fc
    .uniqueArray(fc.tuple(names, tie('any'), fc.nat(2)), {
      minLength: 2,
      maxLength: 3,
      selector: ([name]) => name,
    })
    .map((members) => ({
      type: 'object',
      properties: Object.fromEntries(members.map(([name, schema]) => [name, schema])),
      required: members.filter(([, , chance]) => chance === 0).map(([name]) => name),
    })),
}));

const steps = fc.record({
  kind: fc.constantFrom('use', 'use', 'use', 'use', 'use', 'use', 'correct', 'clear', 'switch'),
  place: fc.nat(10_000),
  text: fc.constantFrom('x', 'ab c', ' a ', '007', 'null', '"q"', 'ü\\', 'true'),
  number: fc.constantFrom('1', '20', '3.0', '05', ' 7', '1e1', '0'),
  json: fc.constantFrom('{"k":[1,""]}', '{}', '{"n":null}'),
});
type Step = typeof steps extends fc.Arbitrary<infer Value> ? Value : never;

const controls = '.arguments .field :is(input, textarea, select, button:not([aria-expanded]))';
const shownForm = () => panel.page.evaluate(readShownForm);
const jsonView = () => panel.field('Arguments as JSON');

/** Puts the focus on one of the controls that match, and uses it with the keyboard. */
async function act(selector: string, step: Step): Promise<void> {
  const { keyboard } = panel.page;
  const control = await panel.page.evaluate(
    ([wanted, place]) => {
      const all = document.querySelectorAll<HTMLElement>(wanted);
      const element = all[place % all.length];
      element?.focus();
      if (element instanceof HTMLSelectElement) return { kind: 'select', options: element.length };
      if (!element || element.matches('button, [type=checkbox]')) return element && { kind: 'button' };
      const example = element.getAttribute('placeholder') ?? '';
      if (element.matches('.code.lines')) return { kind: example.startsWith('[') ? 'list' : 'json' };
      return { kind: element.matches('.number') ? 'number' : 'text' };
    },
    [selector, step.place] as const,
  );
  if (!control) return;
  if (control.kind === 'button') return keyboard.press('Space');
  if (control.options !== undefined) {
    await keyboard.press('Home');
    const moves = step.kind === 'clear' ? 0 : 1 + (step.place % Math.min(3, control.options));
    for (let move = 0; move < moves; move++) await keyboard.press('ArrowDown');
    return;
  }
  const text = { number: step.number, json: step.json, list: '[1]' }[control.kind] ?? step.text;
  await keyboard.press('Control+A');
  if (step.kind === 'clear') return keyboard.press('Delete');
  await keyboard.type(step.kind === 'correct' ? `${text}9z` : text);
  if (step.kind === 'correct') for (const key of ['Backspace', 'Backspace']) await keyboard.press(key);
  expect(await panel.page.evaluate(() => (document.activeElement as HTMLInputElement).value)).toBe(text);
}

/** Goes to the JSON view and gives what it holds, or stays in a form that points out a problem. */
async function switchToJson(): Promise<object | undefined> {
  const shown = await shownForm();
  await panel.button('JSON').press('Enter');
  if ((await jsonView().count()) === 0) {
    expect(await panel.page.getByRole('alert').count()).toBeGreaterThan(0);
    return undefined;
  }
  const values: object = JSON.parse(await jsonView().inputValue());
  expect(values).toEqual(withLabelsRead(shown, values));
  return values;
}

/** Presses Run, and mends what the form then points out, a few times over. */
async function run(repairs: Step[]): Promise<object | undefined> {
  for (const repair of [...repairs, undefined]) {
    await panel.page.keyboard.press('Control+Enter');
    await panel.checked();
    const [message] = await panel.takeSent();
    if (message?.type === 'run') return message.arguments;
    expect(await panel.page.getByRole('alert').count()).toBeGreaterThan(0);
    const marked = '[aria-invalid=true], [data-invalid=true] > .members > .add, [data-invalid=true] > button';
    if (repair) await act(marked, { ...repair, kind: 'use' });
  }
  return undefined;
}

async function fillAndSend(schemas: object[], context: TestContext): Promise<void> {
  const host = new TestHost();
  host.approveAll = true;
  const tools = schemas.map((inputSchema, index) => ({ name: `tool${index}`, inputSchema }));
  host.project.servers({ forms: host.project.scripted('forms', { tools }) });
  const bay = await open(host);
  const plans = fc.sample(
    fc.tuple(
      fc.array(steps, { minLength: 10, maxLength: 20 }),
      fc.array(steps, { minLength: 8 }),
      fc.boolean(),
    ),
    tools.length,
  );

  let sent = 0;
  let current = {};
  context.onTestFailed(() => console.error('The form that failed:', JSON.stringify(current)));
  for (const [index, { name, inputSchema }] of tools.entries()) {
    const [plan, repairs, runsFromJson] = plans[index]!;
    current = { inputSchema, plan };
    await panel.open({ inputSchema });
    if ((await jsonView().count()) > 0) continue;
    for (const step of plan) {
      if (step.kind !== 'switch') await act(controls, step);
      else if (await switchToJson()) {
        const values = JSON.parse(await jsonView().inputValue());
        await panel.button('Form').press('Enter');
        expect(withLabelsRead(await shownForm(), values)).toEqual(values);
      }
    }

    let args = await run(repairs);
    if (!args) continue;
    const shown = await shownForm();
    await panel.show({ content: [] });
    const json = await switchToJson();
    if (runsFromJson) args = await run([]);
    await bay.gate.call({ name: `mcp__forms__${name}`, arguments: JSON.stringify(args), caller: 'user' });
    const received = host.project.events('forms').at(-1);
    expect(received).toEqual({ call: name, arguments: json });
    expect(received?.arguments).toEqual(withLabelsRead(shown, json));
    sent++;
  }
  await context.annotate(`${sent} of ${tools.length} forms were sent. The rest showed a problem.`);
  expect(sent / tools.length).toBeGreaterThan(0.7);
}

test(
  'a server receives what the form and the JSON view show, for generated schemas',
  { timeout },
  (context) =>
    fillAndSend(
      fc.sample(objects, forms).map((schema) => ({ ...schema, $defs: { node } })),
      context,
    ),
);

test('a server receives what the form and the JSON view show, for real schemas', { timeout }, (context) => {
  context.skip(!hasSharedData, 'The real schemas are not beside this checkout.');
  const schemas = ['livemcpbench', 'azure-mcp', 'distractors'].flatMap((set) => {
    const tools: { inputSchema: object }[] = JSON.parse(
      readFileSync(join(sharedData, 'tool-search', set, 'tools.json'), 'utf8'),
    );
    return tools.map(({ inputSchema }) => inputSchema);
  });
  // Most real schemas are flat, so half of the sample comes from those that are not.
  const nested = schemas.filter((schema) => /"properties".+"properties"/.test(JSON.stringify(schema)));
  return fillAndSend(
    fc.sample(fc.oneof(fc.constantFrom(...nested), fc.constantFrom(...schemas)), forms),
    context,
  );
});
