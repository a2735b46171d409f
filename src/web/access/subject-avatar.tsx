import { Building2, Users } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Subject } from '../../common/operations/resources.ts';
import { Avatar } from '../ui/index.ts';
import styles from './subject-avatar.module.css';

export function SubjectAvatar({ subject, size = 26 }: { subject: Subject; size?: number }): ReactElement {
  if (subject.kind === 'member') return <Avatar person={subject} size={size} />;
  const Icon = subject.kind === 'everyone' ? Building2 : Users;
  return (
    <span className={styles.group} style={{ width: size, height: size }}>
      <Icon size={14} />
    </span>
  );
}
