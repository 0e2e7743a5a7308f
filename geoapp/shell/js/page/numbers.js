// How the page writes a number.

/** A number with a true minus sign, in a form that stays short.
 * @param {number} value */
export function formatNumber(value, digits = 2) {
  if (Number.isNaN(value)) return "?"; // An exercise hides it.
  const text = Math.abs(value) < 1000 || !digits ? value.toFixed(digits) : value.toExponential(0);
  return (Number(text) === 0 ? text.replace("-", "") : text).replace("-", "−").replace("+", "");
}
