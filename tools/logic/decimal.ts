import { disputably, INVALID, VALID, type Verdict } from "./verdict.js";

/** Numbers as they are written, scaled by one power of ten to whole numbers. */
function scaled(numbers: readonly number[]): { wholes: bigint[]; exponent: number } {
  const decimals = numbers.map((number) => {
    const [mantissa = "", power] = number.toExponential().split("e");
    const [whole, fraction = ""] = mantissa.split(".");
    return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
  });
  const exponent = Math.min(...decimals.map((decimal) => decimal.exponent));
  return { wholes: decimals.map((it) => it.digits * 10n ** BigInt(it.exponent - exponent)), exponent };
}

function greatestDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : greatestDivisor(b, a % b);
}

export function leastCommonMultiple(numbers: readonly number[]): number {
  const { wholes, exponent } = scaled(numbers);
  return Number(`${wholes.reduce((a, b) => (a * b) / greatestDivisor(a, b))}e${exponent}`);
}

/** Validators divide in decimal, in binary, or in binary with a tolerance: 0.07 is a multiple of 0.01 to some. */
export function multipleVerdict(value: number, step: number): Verdict {
  const [dividend = 0n, divisor = 1n] = scaled([value, step]).wholes;
  const quotient = value / step;
  if (dividend % divisor === 0n) return Number.isSafeInteger(quotient) ? VALID : disputably(true);
  return Math.abs(quotient - Math.round(quotient)) > 1e-6 ? INVALID : disputably(false);
}
