import type { InboxItem } from '../operations/inbox.ts';

const SENTENCES: Record<InboxItem['kind'], string> = {
  shared: '{who} shared the {type} {what} with you',
  access_requested: '{who} asks for access to {what}',
  mentioned: '{who} mentioned you in {what}',
  commented: '{who} commented on {what}',
  replied: '{who} replied to a thread in {what}',
  question_asked: '{who} asks a question in {what}',
  question_answered: '{who} answered your question in {what}',
  mission_needs_you: 'The mission {what} needs you',
  schedule_finished: 'The schedule {what} ran',
  schedule_failed: 'The schedule {what} failed',
  schedule_paused: 'The schedule {what} has paused',
  schedule_unsent: 'A report of the schedule {what} was not sent',
  schedule_behind: '{who} has edited what the schedule {what} runs. It leaves that out until you accept it',
  schedule_proposed: 'The schedule {what} waits for you to accept it',
  run_finished: 'The run {what} finished',
  run_failed: 'The run {what} failed',
  run_needs_attention: 'The run {what} needs you',
  run_offered: '{who} asks you to take over the run {what}',
  mirror_rewritten: 'The remote of {what} has rewritten its history, and waits for your decision',
  chat_waiting: 'The chat {what} waits for you',
  chat_failed: 'The chat {what} did not finish',
  budget_warning: 'The budget of {what} is nearly spent',
  budget_spent: 'The budget of {what} is spent, so no run starts',
};

/** What an item says, in pieces, so that a page can set the names apart. */
export function wordsOfItem({ kind, actor, resource }: InboxItem): { text: string; isName: boolean }[] {
  const names: Record<string, string> = { '{who}': actor?.name ?? 'Someone', '{what}': resource.name };
  return SENTENCES[kind]
    .replace('{type}', resource.type)
    .split(/(\{\w+\})/)
    .map((piece) => ({ text: names[piece] ?? piece, isName: piece in names }));
}
