// Reads what a tool told the model back into something to show a person. Pure.

export type ToolOutput =
  | { kind: 'rows'; columns: string[]; rows: unknown[][]; note: string }
  | { kind: 'data'; value: unknown }
  | { kind: 'text'; text: string };

const ROWS =
  /^(?:(?:Added|Changed) cell \w+\.\n)?result_id: \w+\nColumns: ([^\n]*)\n((?:\[[^\n]*\]\n)*)([\s\S]*)$/;

export function readOutput(text: string): ToolOutput {
  const [, header, lines = '', note = ''] = ROWS.exec(text) ?? [];
  const rows = header && (parsed(`[${lines.trim().replaceAll('\n', ',')}]`) as unknown[][] | undefined);
  if (rows) {
    const columns = namesIn(header);
    if (rows.every((row) => row.length === columns.length))
      return { kind: 'rows', columns, rows, note: note.replace(/ Aggregate in SQL.*/, '') };
  }
  const value = parsed(text);
  return typeof value === 'object' && value !== null ? { kind: 'data', value } : { kind: 'text', text };
}

/** From `name type, "odd name" type`, where a type may hold commas in brackets. */
function namesIn(header: string): string[] {
  const names: string[] = [];
  let [depth, isAtName] = [0, true];
  for (const [token] of header.matchAll(/"(?:[^"]|"")*"|[(),]|[^\s(),"]+/g)) {
    if (isAtName) names.push(token.replace(/^"|"$/g, '').replaceAll('""', '"'));
    depth += Number(token === '(') - Number(token === ')');
    isAtName = token === ',' && depth === 0;
  }
  return names;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The fields that mean something to a person: no ids, and nothing empty. */
export function shownFields(value: object): [string, unknown][] {
  return Object.entries(value).filter(([key, field]) => !/(^|_)id$|Id$/.test(key) && (field ?? '') !== '');
}

export function labelOf(key: string): string {
  return key.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}
