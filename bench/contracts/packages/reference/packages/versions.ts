// The part of semantic versioning that the registry speaks.
const STAGES = ["alpha", "beta", "rc", "stable"];

function parts(version: string): number[] {
  const [major, minor, patch, stage = "stable", serial = "0"] = version.split(/[.-]/);
  return [Number(major), Number(minor), Number(patch), STAGES.indexOf(stage), Number(serial)];
}

export const isPrerelease = (version: string): boolean => version.includes("-");

export function compare(a: string, b: string): number {
  const other = parts(b);
  const differences = parts(a).map((part, index) => part - other[index]!);
  return differences.find((difference) => difference !== 0) ?? 0;
}

/** A tilde fixes the major and the minor; a caret fixes everything up to the first part that is not zero. */
export function satisfies(version: string, range: string): boolean {
  if (version === range) return true;
  if (isPrerelease(version)) return false;
  if (range === "*") return true;
  if (range[0] !== "^" && range[0] !== "~") return false;
  const floor = range.slice(1);
  const wanted = parts(floor);
  const fixed = range[0] === "~" || (wanted[0] === 0 && wanted[1] !== 0) ? 2 : wanted[0] === 0 ? 3 : 1;
  return (
    compare(version, floor) >= 0 && parts(version).every((part, index) => index >= fixed || part === wanted[index])
  );
}
