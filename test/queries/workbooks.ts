import { strToU8, zipSync } from 'fflate';

const FORMATS = ['General', 'dd/mm/yyyy', '00000', '0.0%', '[h]:mm', '#,##0.00 "days"', 'h:mm AM/PM'];
export const styled = (format, value) => `<c s="${FORMATS.indexOf(format)}"><v>${value}</v></c>`;
const relations = (entries) =>
  `<Relationships>${entries.map(([type, target], id) => `<Relationship Id="r${id}" Type="http://x/${type}" Target="${target}"/>`).join('')}</Relationships>`;

function cellOf(value) {
  if (value === null) return '<c/>';
  if (typeof value === 'number') return styled('General', value);
  return value.startsWith('<c') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
}

export function partsOf(sheets, { properties = '', strings = '', merges = [] } = {}) {
  const names = Object.keys(sheets);
  const parts = {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, id) => ['worksheet', `/xl/${id}.xml`]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ]),
    'xl/workbook.xml': `<workbook><workbookPr ${properties}/>${names.map((name, id) => `<sheet name="${name}" r:id="r${id}"/>`).join('')}</workbook>`,
    'xl/strings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${FORMATS.map((code, id) => `<numFmt numFmtId="${164 + id}" formatCode='${code}'/>`).join('')}</numFmts>
      <cellXfs>${FORMATS.map((_, id) => `<xf numFmtId="${164 + id}"/>`).join('')}</cellXfs></styleSheet>`,
  };
  for (const [id, name] of names.entries()) {
    const rows = sheets[name].map((cells) => `<row>${cells.map(cellOf).join('')}</row>`);
    parts[`xl/${id}.xml`] =
      `<worksheet>${rows.join('')}${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</worksheet>`;
  }
  return parts;
}

export function zipped(parts: Record<string, string>) {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
    level: 1,
  });
}

export const workbook = (sheets, options?) => zipped(partsOf(sheets, options));
