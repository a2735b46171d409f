import type { Connection, FieldPacket, QueryError, ResultSetHeader } from 'mysql2';
import { AetherError } from '../../common/errors.ts';
import { opensAsQuery, type Statement } from '../../common/sql/statements.ts';
import type { Collector } from '../results/collector.ts';
import { offsetOfName, refusal, refuseUnlessReading } from '../sources/failures.ts';
import type { Sink } from '../sources/session.ts';
import { columnOf, type DriverValue, textOf } from './types.ts';

const COUNTING_VERBS = new Set(['INSERT', 'UPDATE', 'DELETE', 'REPLACE']);

export function checkStatement(statement: Statement, readOnly: boolean): void {
  const { keywords, text } = statement;
  if (keywords[0] === 'delimiter')
    throw refusal(
      statement,
      'DELIMITER is a command of the mysql program, not SQL.',
      "Leave it out, and end the routine's last END with a semicolon.",
    );
  if (!readOnly) return;
  refuseUnlessReading(statement);
  // The text is searched, not its tokens: versioned comments and the server's SQL mode decide what is code.
  if (/into\b/i.test(text) && /(out|dump)file\b/i.test(text))
    throw refusal(statement, 'INTO OUTFILE cannot run read-only.', 'Run a SELECT and export its result.');
}

/** Gives what the statement did. Of a procedure's several results, the sink gets the first. */
export function runStatement(connection: Connection, statement: Statement, sink?: Sink): Promise<string> {
  const { text: sql, keywords } = statement;
  // Only a prepared statement's answer has all the digits of a FLOAT, but not every statement can be prepared.
  const isPrepared = sink !== undefined && opensAsQuery(statement);
  let onLost: (error: Error) => void;
  return new Promise<string>((resolve, reject) => {
    let tag = keywords[0]?.toUpperCase() ?? '';
    let resultCount = 0;
    let collector: Collector | undefined;
    function take(row: DriverValue[] | ResultSetHeader): void {
      if (!Array.isArray(row)) {
        if (COUNTING_VERBS.has(tag)) tag += ` ${row.affectedRows}`;
      } else if (collector && resultCount === 1) {
        const { columns } = collector;
        if (collector.cut) sink?.stop();
        else collector.addRow(row.map((value, index) => textOf(value, columns[index])));
      }
    }
    onLost = reject;
    connection.once('error', onLost);
    const query = isPrepared ? connection.execute({ sql }) : connection.query({ sql });
    query.on('fields', (fields: FieldPacket[] | undefined) => {
      if (fields && ++resultCount === 1) collector = sink?.start(fields.map(columnOf));
      if (collector) collector.source = connection;
    });
    query.on('result', (row: DriverValue[] | ResultSetHeader) => {
      // Thrown from here, an error such as a full disk would land in the driver's socket handler.
      try {
        take(row);
      } catch (error) {
        reject(error);
      }
    });
    query.on('error', (error: QueryError) => reject(failureOf(error, statement)));
    query.on('end', () => resolve(tag));
  }).finally(() => {
    connection.off('error', onLost);
    if (isPrepared) connection.unprepare(sql);
  });
}

function failureOf(error: QueryError, statement: Statement): Error {
  const { message, sqlState, fatal } = error;
  if (fatal || !sqlState) return error;
  return new AetherError('query_failed', message, {
    details: { position: statement.start + offsetOf(message, statement), sqlState },
  });
}

/** A syntax error quotes the text from the fault on, and gives its line. */
function offsetOf(message: string, statement: Statement): number {
  const [, near, line] = / near '(.*)' at line (\d+)$/s.exec(message) ?? [];
  if (near === undefined) {
    const name = /^(?:Unknown column|Table|Column|FUNCTION) '?([^' ]+)/.exec(message)?.[1];
    return offsetOfName(statement, name, 'mysql');
  }
  const { text } = statement;
  if (near === '') return text.length;
  if (text.endsWith(near)) return text.length - near.length;
  const lineStart = text.split('\n', Number(line) - 1).reduce((sum, { length }) => sum + length + 1, 0);
  // The quotation may be cut short, and has a question mark for a character that messages cannot hold.
  const [start = ''] = near.replace(/\.{3}$/, '').split('?');
  return Math.max(lineStart, text.indexOf(start, lineStart));
}
