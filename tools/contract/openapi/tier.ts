import { remembered } from "../../json/memo.js";
import { isObject, type Path, valueAt, withValueAt } from "../../json/value.js";
import type { Context, Rule } from "../../model/rule.js";
import type { ApiRule } from "./extension.js";
import { flawIn } from "./flaw.js";
import { judge } from "./judge.js";
import { isSuccess, type RestReply, type RestRequest } from "./message.js";
import { ownReply } from "./mock/reply.js";
import { refusal } from "./mock/response.js";
import type { Route, Service } from "./route.js";
import { agrees, keyOf, parentsIn, placeOf, type RestState } from "./state.js";
import { type RuleId, SENTENCES, STATUS } from "./trial.js";

export type RestRule = Rule<RestState, [RestRequest], RestReply>;
type RestContext = Context<RestState, RestReply>;

interface Decision {
  reply: RestReply;
  next: RestState;
  applied: Set<string>;
  breach?: { rule: string; path: Path; expected: unknown };
}

/**
 * The rules of an operation. Too many replies are permitted to list, so the one that came is judged. If it keeps every
 * rule, each that applies permits it. If not, the broken rule alone answers, with what it would have permitted.
 */
export function rulesOf(
  service: Service,
  route: Route,
  ids: RuleId[],
  own: readonly ApiRule[],
): (RestRule | RestRule[])[] {
  const decisions = new WeakMap<RestContext, Decision>();
  /** For each of the team's rules that applies to a call, what it gave. */
  const demands = new WeakMap<RestContext, [ApiRule, unknown][]>();

  // It never holds. Standing alone, a rule that throws is blamed by its own name.
  const asking = (rule: ApiRule): RestRule => ({
    id: rule.id,
    sentence: rule.sentence,
    kind: "rule",
    answer(context, request) {
      const { state } = context;
      const items = route.variables.map(({ resource }) => state.items[keyOf(resource, parentsIn(route, request))]);
      if (
        request.credentials ||
        flawIn(service, route, request) ||
        items.some((it) => !it || it.presence === "deleted")
      )
        return false;
      const demand = rule.applies({ request, item: items.at(-1), state });
      if (demand) remembered(demands, context, () => []).push([rule, demand]);
      return false;
    },
  });

  function decide(context: RestContext, request: RestRequest): Decision {
    const { state, observed } = context;
    const demanded = demands.get(context) ?? [];
    const [refusing] = demanded.find(([{ status }]) => status !== undefined) ?? [];
    const fields = demanded.flatMap(([rule, demand]) =>
      Object.entries(rule.status === undefined && isObject(demand) ? demand : {}).map(([field, expected]) => {
        return { rule: rule.id, path: placeOf(route, ["body", ...route.shownAt], field), expected };
      }),
    );
    let reply =
      observed ??
      (refusing?.status
        ? refusal({ service, route, state, request }, [refusing.status], refusing.sentence)
        : ownReply(service, route, state, request));
    if (!observed && isSuccess(reply))
      for (const { path, expected } of fields) reply = withValueAt(reply, path, expected) as RestReply;

    const decision: Decision = { ...judge(service, route, state, request, reply, (id) => ids.includes(id)), reply };
    const { applied, next } = decision;
    if (refusing) applied.add(refusing.id);
    if (isSuccess(reply)) {
      if (refusing) decision.breach ??= { rule: refusing.id, path: STATUS, expected: refusing.status };
      for (const { rule } of fields) applied.add(rule);
      decision.breach ??= fields.find(({ path, expected }) => !agrees(expected, valueAt(reply, path)));
    }
    if (reply.status >= 400 && next === state) applied.add("request.refused");
    else if (applied.size === 0) applied.add(ids[1] as RuleId);
    return observed ? decision : { ...decision, breach: undefined };
  }

  const named = [...ids.map((id) => ({ id, sentence: SENTENCES[id] })), ...own];
  const tier = named.map(({ id, sentence }): RestRule => ({
    id,
    sentence,
    kind: id === "request.refused" ? "refuse" : "rule",
    answer(context, request) {
      const { breach, applied, reply, next } = remembered(decisions, context, () => decide(context, request));
      if (!breach) return applied.has(id) && context.reply(reply, next);
      return breach.rule === id && context.reply(withValueAt(reply, breach.path, breach.expected) as RestReply);
    },
  }));
  return [...own.map(asking), tier];
}
