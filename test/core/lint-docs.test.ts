import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { entryVocabulary, oauthVocabulary } from '../../src/core/config/entries/fields';
import { sectionOfList } from '../../src/core/config/entries/sandbox-keys';
import { codes } from '../../src/core/lint/codes';
import { check, fileOf } from './lint-setting';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

it('docs/diagnostics.md has one section for each code', () => {
  const headings = [...read('docs/diagnostics.md').matchAll(/^### (\S+)/gm)].map((match) => match[1]);
  expect(headings.toSorted()).toEqual(codes.toSorted());
});

describe('the schema', () => {
  const schema = JSON.parse(read('schemas/mcp.schema.json'));
  const { entry } = schema.definitions;

  it('accepts any JSON value, at every level', () => {
    const validator = new Validator(schema, '7');
    const fieldsOf = (names: readonly string[]) => fc.dictionary(fc.constantFrom(...names), fc.jsonValue());
    const entries = fc.oneof(
      fc.jsonValue(),
      fieldsOf(entryVocabulary.fields),
      fc.record({ oauth: fieldsOf(oauthVocabulary.fields) }),
    );
    const files = fc.oneof(
      fc.jsonValue(),
      fc.record({ mcpServers: fc.oneof(fc.jsonValue(), fc.record({ a: entries })) }),
    );
    fc.assert(
      fc.property(files, (file) => validator.validate(file).valid),
      { numRuns: 1000 },
    );
  });

  it('describes each field that is read', () => {
    expect(Object.keys(entry.properties).toSorted()).toEqual(
      [...entryVocabulary.fields, 'description'].toSorted(),
    );
    expect(Object.keys(entry.properties.oauth.properties)).toEqual(oauthVocabulary.fields);
  });

  it('describes each list of a sandbox, as the setting does', () => {
    const { contributes } = JSON.parse(read('package.json'));
    const setting = contributes.configuration[0].properties['patchbay.sandbox'].additionalProperties;
    for (const { properties } of [schema.definitions.sandbox, setting.properties.sandbox]) {
      const lists = Object.keys(properties).flatMap((section) =>
        Object.keys(properties[section].properties).map((list) => [list, section]),
      );
      expect(Object.fromEntries(lists)).toEqual(sectionOfList);
    }
  });

  it('has snippets that raise no warning', () => {
    for (const { body } of entry.defaultSnippets) {
      const problems = check(fileOf(body).replace(/\$\{\d:([^{}]*)\}/g, '$1'), { isStored: () => true });
      expect(problems.filter(({ severity }) => severity === 'error' || severity === 'warning')).toEqual([]);
    }
  });
});
