import { Link } from '@tanstack/react-router';
import { SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { hrefOf } from '../shell/index.ts';
import { Button } from '../ui/index.ts';

export function RunLink({ id }: { id: string }): ReactElement {
  return (
    <Button size="sm" variant="ghost" icon={SquareTerminal} asChild>
      <Link to={hrefOf({ type: 'run', id })}>Open the run</Link>
    </Button>
  );
}
