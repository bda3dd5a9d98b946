import { splitByMatches } from './matches';

export function Highlighted({ text, words }: { text: string; words: string[] }) {
  return (
    <bdi>
      {splitByMatches(text, words).map((run) => (run.isMatch ? <mark>{run.text}</mark> : run.text))}
    </bdi>
  );
}
