/**
 * Sets of strings as terms that can be advanced by one character (Brzozowski derivatives). Terms are closed under
 * "and" and "not", which is what several patterns at once, an excluded pattern and a lookahead all come to.
 * A backreference is read so as to let more strings in: where it must match, as whatever its group can match, and
 * where it must not, as matching nothing. Strings for such a pattern are tested afterwards.
 */
import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { remembered } from "../../json/memo.js";
import { isNegated, parsed } from "./syntax.js";

/** What comes before a position, as far as `^` and `\b` care. */
export type Before = "start" | "word" | "other";

export interface Term {
  id: number;
  /** What may follow `char`. At the end of the string `char` is "", and the answer is `everything` or `nothing`. */
  after(before: Before, char: string): Term;
  /** The operands, when this is an "or". */
  union?: readonly Term[];
}

export const everything: Term = { id: 0, after: () => everything };
export const nothing: Term = { id: 1, after: () => nothing };

export function classOf(char: string): Before {
  return /\w/.test(char) ? "word" : "other";
}

export interface Language {
  term: Term;
  /** Each set of characters that the patterns tell apart. */
  sets: RegExp[];
  /** The characters that the patterns name. */
  named: string[];
  /** For each lookbehind, the beginnings of a string after which it matches. */
  lookbehinds: Term[];
}

/**
 * The strings that match every one of `patterns` and none of `excluded`. `isBehind` says whether one of the
 * `lookbehinds` matches at the position that a term is being advanced from.
 */
export function languageOf(
  patterns: readonly string[],
  excluded: readonly string[],
  isBehind: (index: number) => boolean,
): Language {
  const lookbehinds: AST.LookbehindAssertion[] = [];
  const barred = new Set<AST.Backreference>();
  let count = 2;
  const known = new Map<string, Term>();
  const sets = new Map<string, RegExp>();
  const named = new Set<string>();
  const term = (after: Term["after"]): Term => ({ id: count++, after });

  function combined(operator: "and" | "or", operands: readonly Term[]): Term {
    const [neutral, decisive] = operator === "or" ? [nothing, everything] : [everything, nothing];
    if (operands.includes(decisive)) return decisive;
    const flat = operator === "or" ? operands.flatMap((it) => it.union ?? it) : operands;
    const terms = [...new Set(flat)].filter((it) => it !== neutral).sort((a, b) => a.id - b.id);
    if (terms.length < 2) return terms[0] ?? neutral;
    return remembered(known, operator + terms.map((it) => it.id).join(), () => ({
      ...term((before, char) =>
        combined(
          operator,
          terms.map((it) => it.after(before, char)),
        ),
      ),
      union: operator === "or" ? terms : undefined,
    }));
  }

  function negated(operand: Term): Term {
    if (operand === everything || operand === nothing) return operand === nothing ? everything : nothing;
    return remembered(known, `not${operand.id}`, () => term((before, char) => negated(operand.after(before, char))));
  }

  /** Built when first advanced, so that `{1,65535}` costs only what is used. A loop that reads nothing ends there. */
  function deferred(build: (self: Term) => Term): Term {
    let built: Term | undefined;
    let active = false;
    const self = term((before, char) => {
      if (active) return nothing;
      active = true;
      const result = (built ??= build(self)).after(before, char);
      active = false;
      return result;
    });
    return self;
  }

  function guarded(holds: (before: Before, char: string) => boolean, next: Term): Term {
    return term((before, char) => (holds(before, char) ? next.after(before, char) : nothing));
  }

  function branching(alternatives: readonly AST.Alternative[], next: Term): Term {
    return combined(
      "or",
      alternatives.map(({ elements }) => elements.reduceRight((rest, it) => followed(it, rest), next)),
    );
  }

  function repeated(node: AST.Quantifier, done: number, next: Term): Term {
    if (done >= node.max) return next;
    return deferred((self) => {
      const loops = done >= node.min && node.max === Infinity;
      const again = followed(node.element, loops ? self : repeated(node, done + 1, next));
      return done < node.min ? again : combined("or", [again, next]);
    });
  }

  function asserted(node: AST.Assertion, next: Term): Term {
    switch (node.kind) {
      case "start":
        return guarded((before) => before === "start", next);
      case "end":
        return guarded((_, char) => char === "", next);
      case "word":
        return guarded((before, char) => ((before === "word") !== (classOf(char) === "word")) !== node.negate, next);
      case "lookahead": {
        const ahead = branching(node.alternatives, everything);
        return combined("and", [node.negate ? negated(ahead) : ahead, next]);
      }
      case "lookbehind":
        return guarded(() => isBehind(lookbehinds.indexOf(node)) !== node.negate, next);
    }
  }

  function followed(node: AST.Element, next: Term): Term {
    switch (node.type) {
      case "Assertion":
        return asserted(node, next);
      case "Quantifier":
        return repeated(node, 0, next);
      case "Group":
      case "CapturingGroup":
        return branching(node.alternatives, next);
      case "Backreference":
        if (barred.has(node)) return nothing;
        return deferred(() =>
          branching(
            [node.resolved].flat().flatMap((group) => group.alternatives),
            next,
          ),
        );
      default: {
        const set = sets.get(node.raw) as RegExp;
        return term((_, char) => (set.test(char) ? next : nothing));
      }
    }
  }

  function searching(pattern: string, isExcluded: boolean): Term {
    const tree = parsed(pattern);
    const note = (node: AST.Node): void => {
      const isSet = node.type === "Character" || node.type === "CharacterClass" || node.type === "CharacterSet";
      if (isSet && !node.parent.type.startsWith("CharacterClass"))
        remembered(sets, node.raw, (raw) => new RegExp(`^(?:${raw})$`, "u"));
      if (node.type === "Character") named.add(String.fromCodePoint(node.value));
    };
    visitRegExpAST(tree, {
      onCharacterEnter: note,
      onCharacterClassEnter: note,
      onCharacterSetEnter: note,
      onBackreferenceEnter: (node) => isNegated(node) !== isExcluded && barred.add(node),
      onAssertionEnter: (node) => node.kind === "lookbehind" && lookbehinds.push(node),
    });
    const match = branching(tree.alternatives, everything);
    if (tree.alternatives.every(({ elements }) => elements[0]?.raw === "^")) return match;
    return anywhere(match);
  }

  function anywhere(match: Term): Term {
    return deferred((self) => combined("or", [match, term((_, char) => (char === "" ? nothing : self))]));
  }

  const whole = combined("and", [
    ...patterns.map((it) => searching(it, false)),
    ...excluded.map((it) => negated(searching(it, true))),
  ]);
  const end = guarded((_, char) => char === "", everything);
  const endings = lookbehinds.map(({ alternatives }) => anywhere(branching(alternatives, end)));
  return { term: whole, sets: [...sets.values()], named: [...named], lookbehinds: endings };
}
