import type { Pin } from '../../common/operations/evidence.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    evidence: {
      id: string;
      document_id: string;
      title: string;
      /** No reference: evidence outlasts its notebook. */
      notebook_id: string | null;
      cell_id: string | null;
      /** JSON: the `EvidenceQuery` of evidence that has no notebook. */
      query: string | null;
      created_at: number;
    };
    /** Never changed. A refresh adds one. */
    evidence_pins: {
      id: string;
      evidence_id: string;
      /** From 1. */
      number: number;
      /** The document's copy, and the notebook's result that it was made from. */
      result_id: string;
      source_result_id: string;
      view: Pin['view'];
      /** JSON, as in the API. */
      chart: string;
      pivot: string;
      changes: string;
      sql: string;
      pinned_by: string;
      /** The assistant that pinned it for the member. */
      via: string | null;
      pinned_at: number;
    };
  }
}

export const evidenceMigrations: Migration[] = [
  {
    name: 'evidence/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('evidence')
        .addColumn('id', 'text', primary)
        .addColumn('document_id', 'text', ownedBy('resources.id'))
        .addColumn('title', 'text', required)
        .addColumn('notebook_id', 'text')
        .addColumn('cell_id', 'text')
        .addColumn('query', 'text')
        .addColumn('created_at', 'bigint', required)
        .execute();
      await schema.createIndex('evidence_by_document').on('evidence').column('document_id').execute();
      await schema
        .createTable('evidence_pins')
        .addColumn('id', 'text', primary)
        .addColumn('evidence_id', 'text', ownedBy('evidence.id'))
        .addColumn('number', 'integer', required)
        .addColumn('result_id', 'text', required)
        .addColumn('source_result_id', 'text', required)
        .addColumn('view', 'text', required)
        .addColumn('chart', 'text', required)
        .addColumn('pivot', 'text', required)
        .addColumn('changes', 'text', required)
        .addColumn('sql', 'text', required)
        .addColumn('pinned_by', 'text', (column) => required(column).references('users.id'))
        .addColumn('via', 'text')
        .addColumn('pinned_at', 'bigint', required)
        .addUniqueConstraint('evidence_pins_in_order', ['evidence_id', 'number'])
        .execute();
    },
  },
];
