// Valid documents for each real schema, small and large.
import { readdirSync, readFileSync } from "node:fs";
import { withValueAt } from "../tools/json/value.js";

export interface Workload {
  name: string;
  file: string;
  small: unknown[];
  large: unknown[];
}

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));
const uuid = (n: number): string => `3f2b8c1e-9a4d-4e6f-8b7a-${String(n * 7919).padStart(12, "c")}`;
const envelope = { schemaVersion: "2.0", tenantId: uuid(1), traceId: "trace-7f3a" };
const flowNodes = [
  { type: "skill", config: { skillCode: "ocr", skillVersion: 2, timeoutSeconds: 30 }, inputMapping: { image: "$.a" } },
  { type: "delegate_task", config: { taskType: "customs", roleCode: "broker" } },
  { type: "wait_input", config: { correlationKey: "shipment", timeoutSeconds: 600, timeoutOutcome: "late" } },
  { type: "end", config: {} },
];

const logisa: Workload = {
  name: "logiSA",
  file: "../shared/sources/logisa-2.0.schema.json",
  small: [
    {
      ...envelope,
      eventId: uuid(2),
      providerEventId: "p-1001",
      sessionId: "session-4",
      channel: "zalo",
      threadId: "thread-9",
      senderId: "sender-3",
      text: "The container has reached the port.",
      evidenceIds: [uuid(3)],
      albumId: null,
      occurredAt: "2026-03-14T09:26:53Z",
      direction: "INBOUND",
    },
    { ...envelope, commandId: uuid(4), status: "SENT", providerMessageIds: ["m-1"], error: null },
    { ...envelope, executionId: uuid(5), callId: uuid(6), status: "SUCCESS", data: {}, error: null, receipt: null },
    { reviewId: uuid(7), expectedVersion: 3, decision: "APPROVE", correctedData: {}, reason: "The seal matches." },
  ],
  large: [
    {
      schemaVersion: "2.0",
      nodes: times(100, (i) => ({ id: `node-${i}`, ...flowNodes[i % flowNodes.length] })),
      edges: times(300, (i) => ({ from: `node-${i % 100}`, to: `node-${(i * 7) % 100}`, outcome: "done" })),
    },
    {
      ...envelope,
      taskId: uuid(8),
      snapshotVersion: 4,
      facts: times(200, (i) => ({ key: `fact-${i}`, value: i, source: "sheet", observedAt: "2026-03-14T09:26:53Z" })),
      references: times(50, (i) => `document-${i}`),
      missingFields: [],
      budget: { maxTokens: 8000, maxToolCalls: 10, maxImages: 4 },
    },
  ],
};

const PACKAGE = "node_modules/@mhome/conversation-protocol";
const fixture = (name: string): unknown => JSON.parse(readFileSync(`${PACKAGE}/fixtures/${name}`, "utf8"));
const catalog = fixture("thread-list.response.json") as { body: { threads: unknown[] } };
const { thread } = (fixture("thread-load.response.json") as { body: { thread: object } }).body;

const conversation: Workload = {
  name: "conversation-protocol",
  file: `${PACKAGE}/schema/conversation-frame.v2.schema.json`,
  small: readdirSync(`${PACKAGE}/fixtures`)
    .filter((name) => name.endsWith(".json"))
    .map(fixture),
  large: [
    withValueAt(
      catalog,
      ["body", "threads"],
      times(200, (i) => ({ ...thread, threadId: `thread-${i}` })),
    ),
  ],
};

const rpc = (method: string, params: object): object => ({ jsonrpc: "2.0", id: 7, method, params });
const text = (i: number): object => ({ type: "text", text: `Paragraph ${i}` });
const link = (i: number): object => ({ type: "resource_link", name: `${i}.ts`, uri: `file:///src/${i}.ts` });

const agent: Workload = {
  name: "agentclientprotocol",
  file: "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json#/$defs/PromptRequest",
  small: [{ sessionId: "s-1", prompt: [text(0), link(1)] }],
  large: [{ sessionId: "s-1", prompt: times(300, (i) => (i % 2 === 0 ? text(i) : link(i))) }],
};

/** The root takes any parameters, through its branch for extensions, so it is measured apart from a definition. */
const agentRoot: Workload = {
  name: "agentclientprotocol root",
  file: agent.file.split("#")[0]!,
  small: [
    rpc("fs/read_text_file", { sessionId: "s-1", path: "/a.ts" }),
    rpc("session/prompt", agent.small[0] as object),
  ],
  large: [rpc("session/prompt", agent.large[0] as object)],
};

export const WORKLOADS = [logisa, conversation, agent, agentRoot];
