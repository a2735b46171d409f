// A message on its way: kept in the browser until the server has it.
import type { UseMutationResult } from '@tanstack/react-query';
import { IMAGE_TYPES } from '../../../common/attachments.ts';
import { MAX_FILES, MAX_FILES_LENGTH, MAX_IMAGES } from '../../../common/chats/limits.ts';
import { AetherError, hasCode } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import { api, useAction } from '../../api/index.ts';
import { useKept } from '../../comments/index.ts';
import type { OpenPage } from '../open-page.ts';
import { fitForModels } from './images.ts';

export interface Choices {
  assistantId?: string | undefined;
  modelId?: string | null | undefined;
  effort?: string | null | undefined;
  autoApprove?: boolean | undefined;
}

interface Content {
  text: string;
  /** Stored with the chat as soon as they are added. */
  images: string[];
  files: { name: string; text: string }[];
  /** For a chat that has not begun. */
  choices: Choices;
  /** The chat that was made for a first message, which has not gone yet. */
  madeId?: string | undefined;
  /** The same for each try at one message, so that it arrives once. */
  key: string;
}

export interface Place {
  /** None for a chat that the message will begin. */
  chatId?: string | undefined;
  page?: OpenPage | undefined;
  onStarted?(chatId: string): unknown;
}

export interface Draft extends Content {
  change(change: Partial<Content>): void;
  attach: UseMutationResult<void, Error, File[]>;
  send: UseMutationResult<void, Error, void>;
}

const BLANK: Content = { text: '', images: [], files: [], choices: {}, key: '' };

/** UTF-8 takes at most this many bytes for what JavaScript counts as a character. */
const BYTES_PER_CHARACTER = 3;

export function useDraft({ chatId, page, onStarted }: Place): Draft {
  const [kept, store] = useKept<Content>(`assistant:${chatId ?? 'new'}`);
  const now = (): Content => store.get() ?? BLANK;
  const change = (changed: Partial<Content>): void => store.set({ ...now(), key: newId(), ...changed });

  async function ownChatId(): Promise<string> {
    if (chatId) return chatId;
    const { madeId, choices, key } = now();
    const { assistantId, ...changeable } = choices;
    if (madeId && (await api.chats.update({ id: madeId, ...changeable }).catch(unlessGone))) return madeId;
    const notebookId = page?.resource.type === 'notebook' ? page.resource.id : undefined;
    const { id } = await api.chats.create({ ...choices, notebookId });
    change({ madeId: id, images: [], key });
    return id;
  }

  async function add(file: File): Promise<void> {
    if (!Object.values<string>(IMAGE_TYPES).includes(file.type)) {
      const added = { name: file.name.slice(0, 200), text: await textOf(file) };
      return change({ files: checked([...now().files, added]) });
    }
    if (now().images.length >= MAX_IMAGES)
      throw new AetherError('invalid_input', `A message holds at most ${MAX_IMAGES} images.`);
    const body = await fitForModels(file).catch((cause: unknown) => {
      throw new AetherError('invalid_input', `${file.name} cannot be read as an image.`, { cause });
    });
    const { name } = await api.attachments.upload({ id: await ownChatId() }, { body });
    change({ images: [...new Set([...now().images, name])] });
  }

  async function deliver(): Promise<void> {
    const id = await ownChatId();
    const { text, images, files, key } = now();
    const seen = page && {
      resourceId: page.resource.id,
      cellId: page.cell?.id,
      selection: page.selection || undefined,
    };
    await api.chats.send({ id, text, images, files, page: seen, idempotencyKey: key });
    const typedSince = now().text.startsWith(text) ? now().text.slice(text.length) : now().text;
    store.set(typedSince ? { ...BLANK, text: typedSince, key: newId() } : null);
    page?.forgetSelection();
    if (!chatId) await onStarted?.(id);
  }

  const attach = useAction(async (files: File[]) => {
    for (const file of files) await add(file);
  });
  const send = useAction(deliver, { inlineError: true });
  return { ...(kept ?? BLANK), change, attach, send };
}

function unlessGone(error: unknown): undefined {
  if (!hasCode(error, 'not_found')) throw error;
}

function tooLong(): AetherError {
  return new AetherError(
    'invalid_input',
    `A message's files hold at most ${MAX_FILES_LENGTH.toLocaleString('en')} characters.`,
    {
      remedy: 'Drop larger data on a notebook or the Library, and the assistant can query it.',
    },
  );
}

function checked(files: Content['files']): Content['files'] {
  if (files.length > MAX_FILES)
    throw new AetherError('invalid_input', `A message holds at most ${MAX_FILES} files.`);
  if (files.reduce((length, { text }) => length + text.length, 0) > MAX_FILES_LENGTH) throw tooLong();
  return files;
}

async function textOf(file: File): Promise<string> {
  if (file.size > BYTES_PER_CHARACTER * MAX_FILES_LENGTH) throw tooLong();
  const text = await file.text();
  if (!text.includes('\ufffd') && !text.includes('\0')) return text;
  throw new AetherError(
    'invalid_input',
    `${file.name} is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image.`,
    {
      remedy:
        'Save it as one of those. Drop a data file on a notebook or the Library, and the assistant can query it.',
    },
  );
}
