// The GraphQL operations that `gh auth` and `gh pr create` send, told apart by their names.
import { pullJson } from './rest.ts';
import type { Account, Repository, State } from './state.ts';

function repositoryNode(repository: Repository, { login }: Account) {
  return {
    id: repository.fullName,
    name: repository.fullName.split('/')[1],
    owner: { login: repository.owner },
    viewerPermission: repository.mayWrite(login) ? 'WRITE' : 'READ',
    defaultBranchRef: { name: 'main' },
    parent: null,
  };
}

function operationsOf(state: State, account: Account) {
  const readable = (fullName: string) => {
    const repository = state.repositories.get(fullName);
    if (repository?.mayRead(account.login)) return repository;
    throw new Error(`Could not resolve to a Repository with the name '${fullName}'.`);
  };
  const viewer = { login: account.login };
  return {
    UserCurrent: () => ({ viewer }),
    RepositoryInfo: ({ owner, name }) => ({
      repository: repositoryNode(readable(`${owner}/${name}`), account),
    }),
    RepositoryNetwork(_, query: string) {
      const wanted = [...query.matchAll(/(\w+): repository\(owner: "(.+?)", name: "(.+?)"\)/g)];
      const nodes = wanted.map(([, alias, owner, name]) => [
        alias,
        repositoryNode(readable(`${owner}/${name}`), account),
      ]);
      return { viewer, ...Object.fromEntries(nodes) };
    },
    // Newer versions ask which optional features an Enterprise host has.
    Issue_fields: () => ({ Issue: { fields: [] } }),
    PullRequestForBranch: () => ({
      repository: { pullRequests: { nodes: [] }, defaultBranchRef: { name: 'main' } },
    }),
    PullRequestCreate({ input }) {
      const repository = readable(input.repositoryId);
      const { title, body, headRefName: head, baseRefName: base, draft = false } = input;
      const pull = repository.open({ title, body, head, base, draft, author: account.login });
      if (typeof pull === 'string') throw new Error(pull);
      return {
        createPullRequest: {
          pullRequest: { id: `PR_${pull.number}`, url: pullJson(repository, pull).html_url },
        },
      };
    },
  };
}

export function graphqlHandler(state: State) {
  return async (c) => {
    const grant = state.grantOf(c.req.header('authorization'));
    if (!grant) return c.json({ message: 'Bad credentials' }, 401);
    const { query, variables } = await c.req.json();
    const name = /(?:query|mutation) (\w+)/.exec(query)?.[1];
    try {
      const operation = operationsOf(state, grant.account)[name];
      if (!operation) throw new Error(`The stand-in does not know ${query}`);
      return c.json({ data: operation(variables, query) });
    } catch (error) {
      return c.json({ errors: [{ message: error.message }] });
    }
  };
}
