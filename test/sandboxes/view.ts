import headless from '@xterm/headless';
import { vi } from 'vitest';

/** A terminal as a viewer has one, fed with what the server or a supervisor sends. */
export function createView() {
  const terminal = new headless.Terminal({ allowProposedApi: true, scrollback: 1000 });
  const messages: Record<string, unknown>[] = [];
  /** What this terminal would type by itself, in answer to queries. */
  const answers: string[] = [];
  terminal.onData((answer) => answers.push(answer));

  function text() {
    const { active } = terminal.buffer;
    const lines = Array.from({ length: active.length }, (_, row) =>
      active.getLine(row)?.translateToString(true),
    );
    return lines.join('\n').trimEnd();
  }
  const all = (type: string) => messages.filter((message) => message.type === type);

  return {
    terminal,
    answers,
    text,
    all,
    last: (type: string) => all(type).at(-1),
    shows: (wanted: string) => until(() => text().includes(wanted)),
    async take(event: Uint8Array | Record<string, unknown>) {
      const write = (data: Uint8Array | string) =>
        new Promise<void>((resolve) => terminal.write(data, resolve));
      if (event instanceof Uint8Array) return write(event);
      if (event.type === 'snapshot') terminal.reset();
      if (event.cols) terminal.resize(Number(event.cols), Number(event.rows));
      if (event.type === 'snapshot') await write(String(event.data));
      messages.push(event);
    },
  };
}

export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 45_000, interval: 60 });
}
