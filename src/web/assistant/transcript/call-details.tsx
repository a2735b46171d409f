// A tool call's arguments, result and edit.
import { structuredPatch } from 'diff';
import { memo, type ReactElement, type ReactNode, useMemo, useState } from 'react';
import type { DiffHunk } from '../../../common/runs/diff.ts';
import { HunkLines } from '../../diffs/index.ts';
import styles from './tool-call.module.css';
import { labelOf, readOutput, shownFields } from './tool-output.ts';

const CODE_ARGUMENTS = ['sql', 'source'];
const UNFOLDED_LINES = 16;
const MOST_CHANGED_LINES = 2000;
const DEEPEST_DATA = 8;

function hunkOf(lines: string[]): DiffHunk {
  return { oldStart: 1, oldLines: lines.length, newStart: 1, newLines: lines.length, heading: '', lines };
}

function signed(sign: string, text: string): string[] {
  return text === '' ? [] : text.split('\n').map((line) => sign + line);
}

export const Code = memo(function Code({ text, language }: { text: string; language: string }): ReactElement {
  return (
    <div className={styles.code}>
      <HunkLines hunk={hunkOf(signed(' ', text))} path={language} plain />
    </div>
  );
});

export function Diff({
  before,
  after,
  language,
}: {
  before: string;
  after: string;
  language: string;
}): ReactElement {
  const [isWhole, setIsWhole] = useState(false);
  const lines = useMemo(() => changedLines(before, after), [before, after]);
  const hidden = isWhole ? 0 : lines.length - UNFOLDED_LINES;
  const hunk = useMemo(() => hunkOf(hidden > 1 ? lines.slice(0, -hidden) : lines), [lines, hidden]);
  return (
    <div className={styles.code}>
      <HunkLines hunk={hunk} path={language} plain />
      {hidden > 1 && (
        <button type="button" className={styles.more} onClick={() => setIsWhole(true)}>
          {hidden} more lines
        </button>
      )}
    </div>
  );
}

function changedLines(before: string, after: string): string[] {
  const options = { context: 2, maxEditLength: MOST_CHANGED_LINES };
  const patch = before && after && structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options);
  if (!patch) return [...signed('-', before), ...signed('+', after)];
  return patch.hunks.flatMap(({ lines }, index) => (index > 0 ? ['\\ ···', ...lines] : lines));
}

interface ArgumentsProps {
  input: Record<string, unknown>;
  language: string;
  /** Text that the call's diff shows already. */
  shown: string | undefined;
}

export function Arguments({ input, language, shown }: ArgumentsProps): ReactElement {
  const fields = shownFields(input).filter(([key, value]) => value !== shown && key !== 'old_source');
  const code = fields.find(([key, value]) => CODE_ARGUMENTS.includes(key) && typeof value === 'string');
  const others = fields.filter((field) => field !== code);
  return (
    <>
      {code && <Code text={String(code[1])} language={language} />}
      {others.length > 0 && (
        <div className={styles.data}>
          <Data value={Object.fromEntries(others)} />
        </div>
      )}
    </>
  );
}

export function Output({ text }: { text: string }): ReactElement {
  const output = useMemo(() => readOutput(text), [text]);
  if (output.kind === 'text') return <pre className={styles.data}>{output.text || 'Nothing'}</pre>;
  if (output.kind === 'data')
    return (
      <div className={styles.data}>
        <Data value={output.value} />
      </div>
    );
  return (
    <div>
      <table className={styles.rows}>
        <thead>
          <tr>
            {[...output.columns.entries()].map(([position, name]) => (
              <th key={position}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...output.rows.entries()].map(([number, row]) => (
            <tr key={number}>
              {[...row.entries()].map(([position, value]) => (
                <td key={position} data-null={value === null || undefined}>
                  {typeof value === 'string' ? value : JSON.stringify(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <pre className={styles.data}>{output.note}</pre>
    </div>
  );
}

function Data({ value, depth = 0 }: { value: unknown; depth?: number }): ReactNode {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > DEEPEST_DATA) return '…';
  if (!Array.isArray(value))
    return (
      <dl>
        {shownFields(value).map(([key, field]) => (
          <div key={key}>
            <dt>{labelOf(key)}</dt>
            <dd>
              <Data value={field} depth={depth + 1} />
            </dd>
          </div>
        ))}
      </dl>
    );
  if (value.every((item) => typeof item !== 'object')) return value.join(', ') || 'None';
  return (
    <ul>
      {[...value.entries()].map(([position, item]) => (
        <li key={position}>
          <Data value={item} depth={depth + 1} />
        </li>
      ))}
    </ul>
  );
}
