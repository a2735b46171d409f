import type { MailItem } from '../../common/operations/mail.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    mail: {
      id: string;
      /** Its place in the order of its workspace's mail. */
      position: number;
      workspace_id: string;
      kind: MailItem['kind'];
      /** The run that sent it, or that a person's answer or a warning is about. */
      run_id: string;
      /** Mailboxes, each with its name then. Null stands for people, or for Aether. */
      from_box: string | null;
      from_name: string;
      to_box: string | null;
      to_name: string;
      text: string;
      /** JSON: a list of texts. */
      options: string;
      reply_to: string | null;
      /** Made of the call that sent it, or of what it warns of, so that nothing is sent twice. */
      once: string;
      sent_at: number;
      acknowledged_at: number | null;
    };
  }
}

export const coordinationMigrations: Migration[] = [
  {
    name: 'coordination/1-mail',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('mail')
        .addColumn('id', 'text', primary)
        .addColumn('position', 'integer', required)
        .addColumn('workspace_id', 'text', ownedBy('resources.id'))
        .addColumn('kind', 'text', required)
        .addColumn('run_id', 'text', required)
        .addColumn('from_box', 'text')
        .addColumn('from_name', 'text', required)
        .addColumn('to_box', 'text')
        .addColumn('to_name', 'text', required)
        .addColumn('text', 'text', required)
        .addColumn('options', 'text', required)
        .addColumn('reply_to', 'text')
        .addColumn('once', 'text', (column) => required(column).unique())
        .addColumn('sent_at', 'bigint', required)
        .addColumn('acknowledged_at', 'bigint')
        .addUniqueConstraint('mail_in_order', ['workspace_id', 'position'])
        .execute();
      await schema.createIndex('mail_by_run').on('mail').column('run_id').execute();
      await schema.createIndex('mail_by_box').on('mail').columns(['to_box', 'acknowledged_at']).execute();
    },
  },
];
