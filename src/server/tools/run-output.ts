// The end of what a run's agent said and did, for a model.
import { Readable } from 'node:stream';
import type { TranscriptEvent } from '../../common/agents/events.ts';
import { operations } from '../../common/operations/index.ts';
import { shortened } from '../../common/words.ts';
import type { CallOperation } from './tool.ts';

const { runs } = operations;

const LONGEST_DETAIL = 500;

type Source = 'transcript' | 'log';

/** The last `length` characters of the transcript, or of the log if that is asked for or is all there is. */
export async function outputOf(
  call: CallOperation,
  id: string,
  length: number,
  source: Source | undefined,
): Promise<string> {
  const transcript = source === 'log' ? '' : await tailOf(transcriptText(call, id), length);
  if (transcript || source === 'transcript') return `Transcript:\n${transcript || '(empty)'}`;
  const { body } = await call(runs.logs, { id });
  const stream = body instanceof Readable ? body : Readable.from([Buffer.from(body)]);
  const log = Readable.from(stream, { objectMode: false }).setEncoding('utf8');
  return `Log:\n${(await tailOf(log, length)) || '(empty)'}`;
}

async function tailOf(pieces: AsyncIterable<string>, length: number): Promise<string> {
  let tail = '';
  let total = 0;
  for await (const piece of pieces) {
    total += piece.length;
    tail = (tail + piece).slice(-length);
  }
  const kept = tail.replace(/^\p{Cs}/u, '').trim();
  return total > length ? `[Cut: this is the last ${length} of ${total} characters.]\n${kept}` : kept;
}

async function* transcriptText(call: CallOperation, id: string): AsyncGenerator<string> {
  let previous: TranscriptEvent | undefined;
  for (let after = 0, more = true; more; ) {
    const page = await call(runs.transcript, { id, after });
    const pieces: string[] = [];
    for (const event of page.events) {
      pieces.push(textOf(event, previous));
      previous = event;
    }
    yield pieces.join('');
    ({ cursor: after, more } = page);
  }
}

function textOf(event: TranscriptEvent, previous: TranscriptEvent | undefined): string {
  switch (event.type) {
    case 'prompt':
      return `\nPrompt: ${shortened(event.text, LONGEST_DETAIL)}`;
    case 'message':
      return previous?.type === 'message' && previous.id === event.id ? event.text : `\nAgent: ${event.text}`;
    case 'tool': {
      const failure =
        event.status === 'failed' && `\nIt failed: ${shortened(event.output ?? '', LONGEST_DETAIL)}`;
      return `${event.title ? `\nTool: ${shortened(event.title, LONGEST_DETAIL)}` : ''}${failure || ''}`;
    }
    case 'plan':
      return `\nPlan: ${event.steps.map(({ text, status }) => `${text} (${status})`).join('; ')}`;
    case 'permission':
      return '\nThe agent asks a person for permission.';
    case 'answer':
      return event.by ? `\n${event.by} answered: ${event.optionId}` : '';
    case 'notice':
      return `\nNotice: ${event.text}`;
    case 'turn':
      return event.state === 'started'
        ? ''
        : `\nThe turn ${event.state === 'interrupted' ? 'was interrupted' : event.state}.`;
    case 'thought':
      return '';
  }
}
