import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Zip, ZipDeflate } from 'fflate';
import { AetherError } from '../../common/errors.ts';
import { type Column, isNumeric } from '../../common/results/columns.ts';
import type { TextRow } from '../duckdb/database.ts';

const MAX_ROWS = 1_048_576;
const MAX_CELL_CHARACTERS = 32_767;
const EXACT_DIGITS = 15;
const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = 25_569;
const STYLE = { header: 1, date: 2, timestamp: 3 };

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

function relationships(targets: Record<string, string>): string {
  const entries = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join('')}</Relationships>`;
}

function fixedParts(sheetName: string): Record<string, string> {
  const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Override PartName="/xl/workbook.xml" ContentType="${type}.sheet.main+xml"/>
      <Override PartName="/xl/styles.xml" ContentType="${type}.styles+xml"/>
      <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${type}.worksheet+xml"/></Types>`,
    '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relationships({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}">
      <sheets><sheet name="${sheetName}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/styles.xml': `<styleSheet ${MAIN}>
      <numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
      <fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
      <fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
      <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
      <cellXfs><xf/><xf fontId="1" applyFont="1"/>
      <xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/></cellXfs>
      <cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
  };
}

function tooLarge(what: string): AetherError {
  return new AetherError('too_large', `A spreadsheet cannot hold ${what}.`, {
    remedy: 'Export as CSV or Parquet.',
  });
}

/** Characters that XML cannot carry are written `_x0001_`, so text that already looks like that is escaped too. */
function textCell(text: string, style = 0): string {
  if (text.length > MAX_CELL_CHARACTERS) throw tooLarge('a value of more than 32,767 characters');
  const escaped = text
    .replace(
      /_(?=x[\da-fA-F]{4}_)|(?![\t\n])[\p{Cc}\ufffe\uffff]/gu,
      (mark) => `_x${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `<c s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped}</t></is></c>`;
}

/** A value is a number or a date only where a spreadsheet would keep all of it. */
function cellOf(text: string | null, { kind }: Column): string {
  if (text === null) return '<c/>';
  if (kind === 'boolean') return `<c t="b"><v>${text === 'true' ? 1 : 0}</v></c>`;
  if (isNumeric(kind) && Number.isFinite(Number(text))) {
    const digits = text.replace(/^[-0.]+|\.0*$|(?<=\.\d*[1-9])0+$/g, '').replace('.', '');
    if (kind === 'float' || digits.length <= EXACT_DIGITS) return `<c><v>${text}</v></c>`;
  }
  if (
    (kind === 'date' || kind === 'timestamp') &&
    /^\d{4}-\d\d-\d\d( [\d:]{8})?$/.test(text) &&
    text >= '1900-03'
  ) {
    const time = Date.parse(kind === 'date' ? text : `${text.replace(' ', 'T')}Z`);
    return `<c s="${STYLE[kind]}"><v>${time / DAY_MS + DAYS_BEFORE_1970}</v></c>`;
  }
  return textCell(text);
}

function sheetStart(columns: Column[]): string {
  const widths = columns.map(({ name, kind }, index) => {
    const width = Math.min(60, Math.max(name.length + 2, kind.startsWith('timestamp') ? 22 : 14));
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
  });
  const header = columns.map(({ name }) => textCell(name, STYLE.header));
  return `${DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
    <pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>
    <cols>${widths.join('')}</cols><sheetData><row r="1">${header.join('')}</row>`;
}

export async function writeXlsx(
  path: string,
  sheetName: string,
  columns: Column[],
  batches: AsyncIterable<TextRow[]>,
): Promise<void> {
  const file = openSync(path, 'w');
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    writeFileSync(file, bytes);
  });
  function addPart(name: string): ZipDeflate {
    const part = new ZipDeflate(name, { level: 1 });
    zip.add(part);
    return part;
  }

  try {
    for (const [name, xml] of Object.entries(fixedParts(sheetName)))
      addPart(name).push(Buffer.from(DECLARATION + xml), true);
    const sheet = addPart('xl/worksheets/sheet1.xml');
    sheet.push(Buffer.from(sheetStart(columns)));
    let rowNumber = 1;
    for await (const batch of batches) {
      if (rowNumber + batch.length > MAX_ROWS) throw tooLarge('more than 1,048,575 rows');
      const rows = batch.map((row) => {
        const cells = columns.map((column, index) => cellOf(row[index] ?? null, column));
        return `<row r="${++rowNumber}">${cells.join('')}</row>`;
      });
      sheet.push(Buffer.from(rows.join('')));
    }
    sheet.push(Buffer.from('</sheetData></worksheet>'), true);
    zip.end();
  } finally {
    closeSync(file);
  }
}
