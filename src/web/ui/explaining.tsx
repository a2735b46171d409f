// An error, as a person reads it.
import type { ReactNode } from 'react';
import { AetherError, messageOf } from '../../common/errors.ts';

interface Fault {
  field: string;
  message: string;
}

export function explain(error: unknown): { message: string; remedy?: string } {
  if (!(error instanceof AetherError)) return { message: messageOf(error) };
  const faults = error.code === 'invalid_input' && (error.details?.faults as Fault[] | undefined);
  return { message: faults ? faults.map(sentenceOf).join(' ') : error.message, remedy: error.remedy };
}

/** The API names a field by its path: `allowedHosts.0` reads as "Allowed hosts, item 1". */
function sentenceOf({ field, message }: Fault): string {
  const place = field
    .split('.')
    .map((step) => (/^\d+$/.test(step) ? `item ${Number(step) + 1}` : spaced(step)))
    .join(', ');
  const sentence = place ? `${place}: ${message}.` : `${message}.`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

function spaced(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A remedy is worded for the terminal too, with its commands between backticks. */
export function withCode(text: ReactNode): ReactNode {
  if (typeof text !== 'string') return text;
  const parts = [...text.split(/`([^`]+)`/).entries()];
  return parts.map(([position, part]) => (position % 2 === 1 ? <code key={position}>{part}</code> : part));
}
