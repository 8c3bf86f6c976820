// Seeded random numbers, so that one set-up always gives one picture.

/** A stream of standard normal numbers, by Box and Muller's method. @param {number} seed */
export function normals(seed) {
  let state = seed;
  function uniform() {
    state = (state * 48271) % 2147483647; // Park and Miller's generator
    return state / 2147483647;
  }
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}
