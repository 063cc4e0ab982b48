const TOKEN =
  /\(\?[a-z]*(?:-[a-z]+)?[:)]|\(\?<[^=!][^>]*>|\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u\w{4}|x\w\w|c\w|[^])|\[(?:\\[^]|[^\]\\])*\]|[^]/gu;
const FLAGS = /^\(\?([a-z]*)(?:-([a-z]+))?([:)])$/;

export function hasInlineFlags(pattern: string): boolean {
  return (
    /\(\?-?[a-z]/.test(pattern) && (pattern.match(TOKEN) ?? []).some((token) => token !== "(?:" && FLAGS.test(token))
  );
}

/**
 * The same pattern without `(?i)`, `(?s)` or `(?i:…)`, which Node 20 lacks: `(?i)ab` gives `[aA][bB]`. A flag holds to
 * the end of its group. Throws a SyntaxError for any other flag.
 */
export function withoutInlineFlags(pattern: string): string {
  const groups = [new Set<string>()];
  return pattern.replace(TOKEN, (token) => {
    const [, on, off = "", end] = FLAGS.exec(token) ?? [];
    if (token.startsWith("(") && end !== ")") groups.push(new Set(groups.at(-1)));
    if (token === ")" && groups.length > 1) groups.pop();
    const flags = groups.at(-1)!;
    if (on === undefined)
      return token === "." && flags.has("s") ? "[\\s\\S]" : flags.has("i") ? eitherCase(token) : token;
    if (/[^isu]/.test(on + off)) throw new SyntaxError(`only the flags i and s can be set inside a pattern`);
    for (const flag of on) flags.add(flag);
    for (const flag of off) flags.delete(flag);
    return end === ":" ? "(?:" : "";
  });
}

const otherCasesOf = (char: string): string[] =>
  [char.toLowerCase(), char.toUpperCase()].filter((other) => other !== char && [...other].length === 1);

let cased: string[] | undefined;

/** No letter past U+1E943 has a case. */
function casedLetters(): string[] {
  const all = (): string[] => Array.from({ length: 0x1e944 }, (_, point) => String.fromCodePoint(point));
  return (cased ??= all().filter((char) => /\p{Changes_When_Casemapped}/u.test(char)));
}

function eitherCase(token: string): string {
  if (/^\\([1-9]|k<)/.test(token)) throw new SyntaxError("a backreference cannot ignore case");
  if (!/^(\[|\\[pux])/.test(token)) {
    const others = [...token].length === 1 ? otherCasesOf(token) : [];
    return others.length === 0 ? token : `[${token}${others.join("")}]`;
  }
  const [, open = "[", members = token] = /^(\[\^?)([^]*)\]$/.exec(token) ?? [];
  const listed = new RegExp(`[${members.replace(/^\^/, "\\^")}]`, "u");
  const letters = casedLetters().filter((char) => listed.test(char));
  const added = [...new Set(letters.flatMap(otherCasesOf))].filter((char) => !listed.test(char));
  return added.length === 0 ? token : `${open}${rangesOf(added)}${members.replace(/^-/, "\\-")}]`;
}

function rangesOf(letters: string[]): string {
  const points = new Set(letters.map((char) => char.codePointAt(0)!).sort((a, b) => a - b));
  const write = (point: number): string => {
    const [follows, precedes] = [points.has(point - 1), points.has(point + 1)];
    return follows && precedes ? "" : (follows ? "-" : "") + String.fromCodePoint(point);
  };
  return [...points].map(write).join("");
}
