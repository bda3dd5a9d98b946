// Finds a search's words in a title. Follows the server's folding, in index/analysis/fold.cpp.

const ignored = /[\p{Default_Ignorable_Code_Point}\u0300-\u036f\u0591-\u05bd\u064b-\u0652]/gu;
const plain: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ħ: 'h', ŧ: 't', ς: 'σ', ß: 'ss' };
const characters = new Intl.Segmenter();

function fold(text: string): string {
  // Upper case first turns ı into i, and ς into σ.
  const bare = text.normalize('NFKD').toUpperCase().toLowerCase().replace(ignored, '');
  return bare.replace(/[øłđħŧςß]/g, (letter) => plain[letter] ?? letter).normalize('NFC');
}

export const wordsOf = (search: string) => fold(search).split(/\s+/).filter(Boolean);

export function hasEveryWord(title: string, words: string[]): boolean {
  const folded = fold(title);
  return words.every((word) => folded.includes(word));
}

export interface Run {
  text: string;
  isMatch: boolean;
}

// Cuts `title` into runs that are in a match or not, never inside a character.
export function splitByMatches(title: string, words: string[]): Run[] {
  if (words.length === 0) return [{ text: title, isMatch: false }];
  const parts = Array.from(characters.segment(title), ({ segment }) => ({
    text: segment,
    folded: fold(segment),
  }));
  const folded = parts.map((part) => part.folded).join('');
  const covered = new Uint8Array(folded.length);
  for (const word of words) {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + 1))
      covered.fill(1, at, at + word.length);
  }

  const runs: Run[] = [];
  let at = 0;
  for (const part of parts) {
    const isMatch = covered.subarray(at, at + part.folded.length).includes(1);
    at += part.folded.length;
    const last = runs.at(-1);
    if (last?.isMatch === isMatch) last.text += part.text;
    else runs.push({ text: part.text, isMatch });
  }
  return runs;
}
