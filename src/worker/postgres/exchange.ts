import type { Client, Connection, FieldDef } from 'pg';

interface Listeners {
  onFields?(fields: FieldDef[]): void;
  onRow?(values: (string | null)[]): void;
  /** One row of a COPY. The bytes are the driver's, and are overwritten after the call. */
  onCopyRow?(line: Uint8Array): void;
}

/**
 * Sends one statement and passes on what comes back as it arrives, all as text. It uses the extended protocol,
 * under which the database itself refuses to run more than one. Gives the command's tag, such as `UPDATE 3`.
 */
export function exchange(
  client: Client,
  text: string,
  mode: 'describe' | 'execute',
  listeners: Listeners = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    let tag = '';
    // Thrown from here, an error such as a full disk would land in the driver's socket handler.
    function guarded<Message>(handle: (message: Message) => void): (message: Message) => void {
      return (message) => {
        try {
          handle(message);
        } catch (error) {
          reject(error);
        }
      };
    }
    const submittable = {
      submit(connection: Connection): void {
        connection.stream.cork();
        connection.parse({ name: '', text, types: [] }, true);
        if (mode === 'execute') connection.bind({}, true);
        connection.describe({ type: mode === 'execute' ? 'P' : 'S' }, true);
        if (mode === 'execute') connection.execute({}, true);
        connection.sync();
        connection.stream.uncork();
      },
      handleRowDescription: (message: { fields: FieldDef[] }) => listeners.onFields?.(message.fields),
      handleDataRow: guarded((message: { fields: (string | null)[] }) => listeners.onRow?.(message.fields)),
      handleCopyData: guarded((message: { chunk: Uint8Array }) => listeners.onCopyRow?.(message.chunk)),
      handleCommandComplete(message: { text: string }): void {
        tag = message.text;
      },
      handleCopyInResponse: () => reject(new Error('COPY FROM STDIN has no input here.')),
      handleEmptyQuery: () => undefined,
      handleError: reject,
      handleReadyForQuery: () => resolve(tag),
    };
    client.query(submittable);
  });
}
