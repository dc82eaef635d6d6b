import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { importServers } from '../../src/core/authoring/import';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { parseConfig } from '../../src/core/config/entries/parse';
import { hasSharedData, sharedData } from '../support/shared-data';
import { check, fileOf, source } from './lint-setting';

function filesOf(...kinds: string[]) {
  return kinds.flatMap((kind) => {
    const folder = join(sharedData, 'configs', kind);
    return readdirSync(folder).map((file) => ({
      name: `${kind}/${file}`,
      text: readFileSync(join(folder, file), 'utf8'),
    }));
  });
}

const title = hasSharedData ? 'real config files' : 'real config files (skipped: ../shared/data is absent)';

describe.skipIf(!hasSharedData)(title, () => {
  it('loads every .mcp.json with no error, and sees no secret in them', () => {
    const files = filesOf('claude', 'plugin');
    expect(files).toHaveLength(130);
    for (const { name, text } of files)
      expect(
        check(text).filter(({ severity, code }) => severity === 'error' || code === 'secret.literal'),
        name,
      ).toEqual([]);
  });

  it('offers only fixes that remove their diagnostic', () => {
    for (const { name, text } of filesOf('claude', 'plugin', 'cursor', 'vscode')) {
      const problems = check(text);
      for (const { code, fixes } of problems) {
        const count = (all: typeof problems) => all.filter((problem) => problem.code === code).length;
        for (const fix of fixes) {
          if (!('edits' in fix)) continue;
          const result = applyTextEdits(text, fix.edits);
          expect(parseConfig(result, source).broken, `${name} ${code}`).toBe(false);
          expect(count(check(result)), `${name} ${code}`).toBeLessThan(count(problems));
        }
      }
    }
  });

  it('imports the files of Cursor and VS Code in portable form, or says why not', () => {
    const refused: string[] = [];
    for (const { name, text } of filesOf('cursor', 'vscode')) {
      const { drafts, faults } = importServers(text);
      refused.push(...faults.map((fault) => `${name}: ${fault}`));
      for (const draft of drafts) {
        const codes = check(fileOf(draft.value, draft.name)).map(({ code }) => code);
        expect(codes.join(' '), name).not.toMatch(/type\.|variable\.unportable|key\.(?!unportable)|name\./);
      }
    }
    // That file holds a merge conflict.
    expect(refused).toEqual([expect.stringMatching(/^vscode\/15.json: Syntax error at 2:14/)]);
  });

  it('reads settings files with no error', () => {
    for (const { name, text } of filesOf('settings')) {
      const problems = check(text, { source: { ...source, format: 'claude-settings' } });
      expect(
        problems.filter(({ severity }) => severity === 'error'),
        name,
      ).toEqual([]);
    }
  });
});
