import { Link } from '@tanstack/react-router';
import {
  Check,
  CheckCheck,
  CircleAlert,
  CircleCheck,
  CircleX,
  Inbox,
  type LucideIcon,
  Wallet,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { wordsOfItem } from '../../common/inbox/sentences.ts';
import type { InboxItem } from '../../common/operations/inbox.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { hrefOf, shareResource } from '../shell/index.ts';
import {
  Avatar,
  Button,
  cx,
  EmptyState,
  IconButton,
  Loaded,
  LoadMore,
  Page,
  RelativeTime,
  VisuallyHidden,
} from '../ui/index.ts';
import styles from './inbox-page.module.css';

const POLL_MS = 10_000;

export function InboxPage(): ReactElement {
  const inbox = usePagedApi(api.inbox.list, {}, { refetchInterval: POLL_MS });
  const markRead = useAction(api.inbox.markRead);
  const markAll = inbox.data?.some(({ read }) => !read) && (
    <Button icon={CheckCheck} loading={markRead.isPending} onClick={() => markRead.mutate({})}>
      Mark all as read
    </Button>
  );
  return (
    <Page title="Inbox" layout="narrow" actions={markAll}>
      <Loaded query={inbox}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState
              icon={Inbox}
              title="Nothing needs you"
              description="Mentions, replies, what is shared with you, requests for access and finished runs arrive here."
            />
          ) : (
            <ul className={styles.items} aria-label="Inbox">
              {items.map((item) => (
                <InboxRow key={item.id} item={item} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <LoadMore query={inbox} />
    </Page>
  );
}

function sentenceOf(item: InboxItem): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a sentence never move
  return wordsOfItem(item).map(({ text, isName }, at) => (isName ? <strong key={at}>{text}</strong> : text));
}

function Emblem({ item: { kind, actor } }: { item: InboxItem }): ReactElement {
  if (actor && !kind.startsWith('run_')) return <Avatar person={actor} size={28} />;
  const icons: Partial<Record<InboxItem['kind'], LucideIcon>> = {
    run_finished: CircleCheck,
    run_failed: CircleX,
    run_needs_attention: CircleAlert,
    run_offered: Inbox,
    schedule_finished: CircleCheck,
    schedule_failed: CircleX,
    schedule_paused: CircleAlert,
    schedule_unsent: CircleAlert,
    chat_waiting: CircleAlert,
    chat_failed: CircleX,
    budget_warning: Wallet,
    budget_spent: Wallet,
    mirror_rewritten: CircleAlert,
  };
  const Icon = icons[kind] ?? Inbox;
  return (
    <span className={styles.emblem} data-kind={kind}>
      <Icon />
    </span>
  );
}

function InboxRow({ item }: { item: InboxItem }): ReactElement {
  const markRead = useAction(api.inbox.markRead);
  const markThis = (): unknown => item.read || markRead.mutate({ ids: [item.id] });
  const isRequest = item.kind === 'access_requested';
  const review = useAction(() => api.resources.get({ id: item.resource.id }), {
    onSuccess: (resource) => {
      shareResource(resource, item.actor ?? undefined);
      markThis();
    },
  });
  return (
    <li className={styles.item} data-unread={!item.read}>
      <Emblem item={item} />
      <div className={styles.text}>
        {!item.read && <VisuallyHidden>Unread: </VisuallyHidden>}
        {isRequest ? (
          <span>{sentenceOf(item)}</span>
        ) : (
          <Link
            to={hrefOf(item.resource)}
            search={Object.fromEntries(new URLSearchParams(item.place ?? ''))}
            className={styles.open}
            onClick={markThis}
          >
            {sentenceOf(item)}
          </Link>
        )}
        {item.note && <p>{item.note}</p>}
        {isRequest && (
          <Button
            size="sm"
            className={cx(styles.open, styles.review)}
            loading={review.isPending}
            onClick={() => review.mutate()}
          >
            Review request
          </Button>
        )}
      </div>
      {!item.read && (
        <IconButton size="sm" icon={Check} label="Mark as read" className={styles.mark} onClick={markThis} />
      )}
      <RelativeTime at={item.createdAt} />
    </li>
  );
}
