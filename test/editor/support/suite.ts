import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { Locator } from 'playwright-core';
import { root } from '../../../scripts/programs';
import { launchEditor, type Editor, type EditorOptions } from './editor';
import { textOf } from './workbench';

/** One editor for the tests of a file, which run in order. A test that fails leaves a picture in .cache/failures/. */
export function useEditor(
  options: EditorOptions | (() => Promise<EditorOptions>),
  onLaunch: (editor: Editor) => unknown,
) {
  let editor: Editor | undefined;
  beforeAll(async () => {
    editor = await launchEditor(typeof options === 'function' ? await options() : options);
    await onLaunch(editor);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail')
      await editor?.page.screenshot({
        path: join(root, '.cache/failures', `${task.name.replace(/\W+/g, '-').slice(0, 80)}.png`),
      });
    await editor?.tidy();
  });
  afterAll(() => editor?.close());
}

/** Waits for the text that a part of the window shows. */
export const shown = (locator: Locator) => expect.poll(() => textOf(locator));
