/** Gives a function that picks from a list, the same way on every run. */
export function seeded(seed) {
  let state = seed;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}
