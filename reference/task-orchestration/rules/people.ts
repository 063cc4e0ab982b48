import type { ProvidedInput, ReviewDecision } from "../../../generated/task-orchestration/index.js";
import { leave } from "../engine/flow.js";
import { claim, resume } from "../engine/waits.js";
import type { State } from "../state.js";
import { aboutReview, aboutTask } from "./facts.js";
import {
  changesTask,
  otherwise,
  refused,
  type Table,
  table,
  taskFinal,
  taskUnknown,
  unknown,
  waitExpired,
} from "./table.js";

export const provideInput: Table<"provideInput"> = table(aboutTask<ProvidedInput>, [
  taskUnknown,
  taskFinal,
  refused(
    "input.not-awaited",
    "The task must be waiting for input under exactly this `correlationKey`.",
    ({ task: { wait }, call }) => wait?.for !== "input" || wait.correlationKey !== call.correlationKey,
  ),
  waitExpired,
  changesTask(
    "input.resumed",
    "A `wait_input` node takes `success`, with the given data as its output.",
    ({ task }) => task.visit!.node.type === "wait_input",
    (turn, { call }) => leave(turn, "success", call.data),
  ),
  changesTask(
    "input.rerun",
    "A skill that needed input starts again at attempt 1, with a new key and the data laid over its input.",
    otherwise,
    (turn, { task, call }) => {
      const { node, input } = task.visit!;
      turn.task.visit = { node, input: { ...input, ...call.data } };
      resume(turn);
      claim(turn);
    },
  ),
]);

export const decideReview: Table<"decideReview"> = table(
  (state: State, tenantId: string, decision: ReviewDecision) => {
    const facts = aboutReview(state, { tenantId, ...decision });
    if (!facts) return undefined;
    const { wait, reviewIds } = facts.task;
    const isOpen = wait?.for === "review" && reviewIds.at(-1) === decision.reviewId;
    return { ...facts, underReview: isOpen ? wait.data : undefined };
  },
  [
    unknown("review.unknown", "The review must be one of this tenant's."),
    refused(
      "review.closed",
      "The first decision wins: a review that was decided, timed out or cancelled takes no other.",
      ({ underReview }) => !underReview,
    ),
    refused(
      "review.stale",
      "`expectedVersion` must be the task's present version.",
      ({ task, call }) => call.expectedVersion !== task.trail.length,
    ),
    waitExpired,
    changesTask(
      "review.approved",
      "APPROVE takes `success` with the data that was reviewed.",
      ({ call }) => call.decision === "APPROVE",
      (turn, { underReview }) => leave(turn, "success", underReview),
    ),
    changesTask(
      "review.corrected",
      "CORRECT takes `success` with `correctedData`.",
      ({ call }) => call.decision === "CORRECT",
      (turn, { call }) => leave(turn, "success", call.correctedData),
    ),
    changesTask("review.rejected", "REJECT takes `failure`, with no retry.", otherwise, (turn) =>
      leave(turn, "failure"),
    ),
  ],
);
