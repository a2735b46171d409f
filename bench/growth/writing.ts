// Documents, and what a team adds to them.
import { fileOf, inTurn, listOf } from './inputs.ts';
import type { Feature, Site, Ways } from './interfaces.ts';

function minutesOf(paragraphs: number): string {
  const said = 'The café’s *rota* was agreed, with one objection from the night shift. '.repeat(4);
  return listOf(paragraphs, (n) => `${n % 5 ? '' : '> '}Point ${n}. ${said}`).join('\n\n');
}

async function documentOf({ api }: Site, body: string): Promise<Record<string, Ways>> {
  const upload = () => api.documents.import({ filename: 'minutes.md' }, { body });
  const { id } = await upload();
  return {
    import: {
      REST: upload,
      CLI: ['documents', 'import', fileOf('minutes.md', body)],
      MCP: ['create_document', { name: 'Minutes', markdown: body }],
    },
    read: {
      web: { path: `/documents/${id}`, shows: 'Point 1.' },
      REST: () => api.documents.export({ id }),
      CLI: ['documents', 'export', id],
      MCP: ['read_document', { document_id: id }],
    },
  };
}

export const WRITING: Record<string, Feature> = {
  Document: { of: 'paragraphs', usual: 100, prepare: (site, size) => documentOf(site, minutesOf(size)) },
  'Document of one table': {
    of: 'rows',
    usual: 100,
    prepare(site, size) {
      const rows = listOf(size, (n) => `| Point ${n}. | \`k${n}\` | **due** | ${n * 3} | ask first |`);
      return documentOf(site, ['| A | B | C | D | E |', '|-|-|-|-|-|', ...rows].join('\n'));
    },
  },
  'Document of one list': {
    of: 'items',
    usual: 200,
    prepare: (site, size) =>
      documentOf(site, listOf(size, (n) => `${'  '.repeat(n % 3)}- [ ] Point ${n}. Ring them`).join('\n')),
  },
  Comments: {
    of: 'threads',
    usual: 30,
    async prepare({ api }, size) {
      const { id } = await api.documents.create({ name: 'Rota', markdown: minutesOf(size) });
      await inTurn(size, async (n) => {
        const thread = await api.comments.add({ id, quote: `Point ${n}.`, body: 'Who objected?' });
        await api.comments.reply({ id, threadId: thread.id, body: 'Both of them.' });
      });
      return {
        list: {
          web: { path: `/documents/${id}?panel=comments`, shows: 'Who objected?' },
          REST: () => api.comments.list({ id }),
          CLI: ['comments', 'list', id],
          MCP: ['list_comments', { document_id: id }],
        },
      };
    },
  },
  Decisions: {
    of: 'decisions',
    usual: 15,
    async prepare({ api }, size) {
      const { id } = await api.documents.create({ name: 'Choices', markdown: minutesOf(10) });
      await inTurn(size, async (n) => {
        const question = await api.questions.ask({ id, prompt: `Who opens on day ${n}?` });
        await api.questions.answer({ id, questionId: question.id, text: 'The early shift' });
      });
      return {
        list: {
          web: { path: `/documents/${id}?panel=decisions`, shows: 'The early shift' },
          REST: () => api.decisions.list({ id }),
          CLI: ['decisions', 'list', id],
          MCP: ['list_decisions', { document_id: id }],
        },
      };
    },
  },
  Evidence: {
    of: 'pins',
    usual: 5,
    async prepare({ api }, size) {
      const { id } = await api.documents.create({ name: 'Findings' });
      await inTurn(size, (n) =>
        api.evidence.pinQuery({ id, sql: `select 'Till ' || i, ${n} from range(30) t(i)` }),
      );
      return {
        list: {
          web: { path: `/documents/${id}`, shows: 'Till 1' },
          REST: () => api.evidence.list({ id }),
          CLI: ['evidence', 'list', id],
          MCP: ['read_document', { document_id: id }],
        },
      };
    },
  },
};
