export function countCommits(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'commit' : 'commits'}`;
}
