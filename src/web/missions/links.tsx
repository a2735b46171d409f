import { Link } from '@tanstack/react-router';
import { SquareTerminal } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { hrefOf } from '../shell/index.ts';
import { Button } from '../ui/index.ts';

export function RunLink({
  id,
  children = 'Open the run',
}: {
  id: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <Button size="sm" variant="ghost" icon={SquareTerminal} asChild>
      <Link to={hrefOf({ type: 'run', id })}>{children}</Link>
    </Button>
  );
}
