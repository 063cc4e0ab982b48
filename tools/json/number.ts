/** An integer past 2^53 is a `bigint`. A `number` means the decimal that it prints as, so 1e23 is exactly 10^23. */
export type JsonNumber = number | bigint;

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || typeof value === "bigint";
}

/** The integer as a `number` if that holds it safely. */
export function fromBigInt(integer: bigint): JsonNumber {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : integer;
}

/** The value in a form that `<`, `===` and a `Set` compare exactly. JavaScript alone takes 1e23 for less than 10n ** 23n. */
export function comparable<Value>(value: Value): Value | JsonNumber {
  if (typeof value === "bigint") return fromBigInt(value);
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER
    ? (integerIn(String(value)) ?? value)
    : value;
}

/**
 * What a decimal literal stands for. An integer past 2^53 is exact however it is written. With an exponent it stays a
 * `number` if that loses no digit, so that 1e308 is not written back as 309 digits.
 */
export function numberIn(literal: string): JsonNumber {
  const number = Number(literal);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(number)) return number;
  if (/^-?\d+$/.test(literal)) return BigInt(literal);
  const integer = integerIn(literal);
  return integer === undefined || (/e/i.test(literal) && integer === comparable(number)) ? number : integer;
}

function integerIn(literal: string): bigint | undefined {
  const [, whole, fraction = "", exponent = "0"] = /^([-+]?\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(literal) ?? [];
  if (whole === undefined) return undefined;
  const [digits, point] = [whole + fraction, whole.length + Number(exponent)];
  return /[1-9]/.test(digits.slice(point)) ? undefined : BigInt(digits.slice(0, point).padEnd(point, "0"));
}
