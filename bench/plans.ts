/** A plan of about this many bytes: prose, lists, code, and tables of reference links. */
export function planOf(bytes: number): string {
  let text = '';
  for (let part = 1; text.length < bytes; part++) {
    const prose = `Step ${part} keeps **p95** under \`40ms\`, as [the goal][goal-${part}] asks of every team. `;
    const rows = Array.from(
      { length: 8 },
      (_, row) => `| [Task ${row}][goal-${part}] | *open* | ${row} days |`,
    );
    text += [
      `## Part ${part}`,
      prose.repeat(5),
      prose.repeat(3),
      '- [x] Measure it\n- [ ] Fix it\n  - and test it',
      `| Task | State | Cost |\n|---|---|--:|\n${rows.join('\n')}`,
      `\`\`\`sql\nselect count(*) from steps where part = ${part};\n\`\`\``,
      `[goal-${part}]: https://example.com/goals/${part}\n\n`,
    ].join('\n\n');
  }
  return text;
}
