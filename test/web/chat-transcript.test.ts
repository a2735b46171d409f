import { expect, test } from 'vitest';
import { resultText } from '../../src/server/tools/text.ts';
import { EMPTY_LOG, withEvents } from '../../src/web/assistant/transcript/entries.ts';
import { readOutput } from '../../src/web/assistant/transcript/tool-output.ts';

const message = (text) => ({ type: 'message', text, images: [], files: [] });
const delta = (text) => ({ type: 'delta', kind: 'text', text });
const EVENTS = [
  message('Count them'),
  { type: 'turn-started' },
  { type: 'step', through: 2 },
  delta('One '),
  message('By region'),
  delta('moment'),
  {
    type: 'reply',
    parts: [
      { type: 'text', text: 'One moment' },
      { type: 'call', callId: 'a', tool: 'execute_sql', input: '{}' },
    ],
  },
  { type: 'result', callId: 'a', status: 'done', text: '3', cut: false },
  { type: 'step', through: 8 },
  { type: 'turn-ended', outcome: 'stopped' },
].map((event, index) => ({ seq: index + 1, at: '', event }));

test('a transcript is the same wherever a reader reconnects, and whatever it hears twice', () => {
  const whole = withEvents(EMPTY_LOG, EVENTS);
  expect(whole.entries.map((entry) => entry.text ?? entry.type)).toEqual([
    'Count them',
    'One moment',
    'call',
    'By region',
    'turn-ended',
  ]);
  const stored = EVENTS.filter(({ event }) => event.type !== 'delta');
  for (const { seq } of EVENTS)
    expect(withEvents(withEvents(EMPTY_LOG, EVENTS.slice(0, seq)), stored)).toEqual(whole);
});

test('a token changes no entry', () => {
  const before = withEvents(EMPTY_LOG, EVENTS.slice(0, 5));
  const after = withEvents(before, EVENTS.slice(5, 6));
  expect(after.entries).toBe(before.entries);
  expect(after.streaming).toEqual([{ type: 'text', text: 'One moment' }]);
});

test("a query's text is read back as its rows, whatever its columns are called", () => {
  const columns = [
    { name: 'Order date, "local"', type: 'timestamp with time zone' },
    { name: 'sum(x)', type: 'STRUCT("a, b" DECIMAL(12, 2), c INTEGER)' },
    { name: 'größe', type: 'text' },
  ];
  const rows = [['2026-01-01', null, 'two\nlines\u2028]']];
  expect(readOutput(resultText({ id: 'r1', columns, rowCount: 9 }, rows))).toEqual({
    kind: 'rows',
    columns: columns.map(({ name }) => name),
    rows,
    note: 'Rows 1 to 1 of 9 are shown.',
  });
});
