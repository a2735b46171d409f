import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as Y from 'yjs';
import { checkUpdate } from '../../src/common/documents/check-update.ts';
import { contentOf, writeBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { aliasesIn } from '../../src/common/sql/aliases.ts';
import { bindParameters } from '../../src/common/sql/binding.ts';
import { CONNECTOR_KINDS } from '../../src/common/sql/connector-kinds.ts';
import { tokenize } from '../../src/common/sql/lexer.ts';
import { tableNamesIn } from '../../src/common/sql/names.ts';
import { splitStatements } from '../../src/common/sql/statements.ts';
import { temporaryNamesIn } from '../../src/common/sql/temporary.ts';
import { canonical, EVERYTHING, exportAfter, parse } from '../documents/drafts.ts';
import { damagedText, expectTakenOrRefused } from './damage.ts';

test('damaged SQL loses no character, and all that reads it goes on', () => {
  const script = `create temp table "t 1" as with a as (select $q$;$q$, e'\\'' from b.c d) from a; -- {{n}}
    select \`x\` /* /* ; */ */ from (select 1) y join z on n in ({{n}}); begin atomic select case when 1 then 2 end; end`;
  const inputs = fc.tuple(damagedText(script), fc.constantFrom('duckdb' as const, ...CONNECTOR_KINDS));
  return expectTakenOrRefused(
    inputs,
    ([sql, dialect]) => {
      expect(tokenize(sql, dialect).reduce((all, token) => all + token.text, '')).toBe(sql);
      for (const reader of [splitStatements, aliasesIn, tableNamesIn, temporaryNamesIn]) reader(sql, dialect);
      bindParameters(sql, dialect, { n: { type: 'text', value: "'" } });
    },
    { runs: 300, refusals: ['invalid_input'] },
  );
});

test('damaged Markdown makes a valid document, which exports as it came and in our own form', () =>
  expectTakenOrRefused(
    damagedText(EVERYTHING).filter((text) => !text.includes('\0')),
    (markdown) => {
      const blocks = parse(markdown);
      const doc = new Y.Doc();
      doc.transact((transaction) => {
        finish(writeBlocks(contentOf(doc), blocks));
        checkUpdate(doc, transaction);
      });
      expect(exportAfter(markdown)).toBe(markdown);
      expect(lettersOf(parse(canonical(blocks)))).toBe(lettersOf(blocks));
    },
    { runs: 60, refusals: [] },
  ));

const lettersOf = (blocks) => blocks.map((block) => block.textContent.replace(/\P{L}/gu, '')).join('');
