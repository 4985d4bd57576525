// Moving spans when a text is retyped. Offsets count code points, as they do on the server.

export const length = (text) => [...text].length;
export const slice = (text, start, end) => [...text].slice(start, end).join("");
export const hasSpan = (label) => Number.isInteger(label.start);

// A Latin word or a number is changed as a whole, and anything else character by character.
const tokens = (text) => text.match(/[\p{Script=Latin}]+|\d+|[^]/gu) ?? [];
const MOST_COMPARISONS = 4e6;

// For each token of `a`, the index of the same token in `b` if it stayed: a longest common subsequence.
function align(a, b) {
  const places = a.map(() => -1);
  let [head, n, m] = [0, a.length, b.length];
  for (; head < n && head < m && a[head] === b[head]; head++) places[head] = head;
  while (n > head && m > head && a[n - 1] === b[m - 1]) places[--n] = --m;
  if ((n - head) * (m - head) > MOST_COMPARISONS) return places;
  const common = Array.from({ length: n - head + 1 }, () => new Uint16Array(m - head + 1));
  const at = (i, j) => common[i - head][j - head];
  for (let i = n - 1; i >= head; i--) {
    for (let j = m - 1; j >= head; j--) {
      common[i - head][j - head] = a[i] === b[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  for (let [i, j] = [head, head]; i < n && j < m;) {
    if (a[i] === b[j]) places[i++] = j++;
    else if (at(i + 1, j) >= at(i, j + 1)) i++;
    else j++;
  }
  return places;
}

// For each character of the old text, where it is in the new one, or -1. Spaces are all alike, so
// they say nothing, and get no place.
function characterPlaces(before, after) {
  const [a, b] = [before, after].map((text) => {
    let end = 0;
    return tokens(text).map((token) => ({ token, start: (end += length(token)) - length(token) })).filter(({ token }) => token.trim());
  });
  const places = new Array(length(before)).fill(undefined);
  align(...[a, b].map((all) => all.map(({ token }) => token))).forEach((place, i) => {
    [...a[i].token].forEach((_, offset) => (places[a[i].start + offset] = place < 0 ? -1 : b[place].start + offset));
  });
  return places;
}

// Where the value stands in the text. Of several places, the one nearest to `near`.
export function findSpan(value, text, near = 0) {
  const starts = [];
  for (let at = value ? text.indexOf(value) : -1; at >= 0; at = text.indexOf(value, at + 1)) starts.push(length(text.slice(0, at)));
  const [start] = starts.sort((x, y) => Math.abs(x - near) - Math.abs(y - near));
  return { start, end: start === undefined ? undefined : start + length(value) };
}

// Gives a span's new place and value. One whose words were changed takes all that now lies between
// its unchanged neighbours, so 成都 becomes all of 哈尔滨. Its value is empty if they were deleted.
export function spanMover(before, after) {
  const places = characterPlaces(before, after);
  return ({ start, end, value }) => {
    const own = places.slice(start, end).filter((x) => x !== undefined);
    const isWhole = own.length > 0 && !own.includes(-1);
    const from = isWhole ? own[0] : (places.slice(0, start).findLast((x) => x >= 0) ?? -1) + 1;
    const to = isWhole ? own.at(-1) + 1 : (places.slice(end).find((x) => x >= 0) ?? length(after));
    const typed = slice(after, from, to);
    // The words may only have moved, as when two cities change places.
    const moved = !isWhole && !typed.includes(value) && after.split(value).length === before.split(value).length;
    if (moved) return { ...findSpan(value, after, from), value };
    const first = from + length(typed) - length(typed.trimStart());
    return { start: first, end: first + length(typed.trim()), value: typed.trim() };
  };
}
