import { messageOf } from "../io/error.js";
import type { Path } from "../json/value.js";
import { ReferenceFault } from "../model/fault.js";
import { type AnyReference, type AnyRule, type Call, createModel, type Model } from "../model/model.js";
import { placeholders } from "../model/placeholder.js";
import { refuse, rule } from "../model/rule.js";
import type { BuiltContract } from "./built.js";
import { withCheckedHooks } from "./hooks.js";
import type { Observer, SiteKind } from "./instrument.js";
import type { Operation } from "../schema/manifest.js";
import { mistakeIn } from "./reference.js";
import { placeIn, SOURCE_NAME } from "./source.js";
import type { Service } from "./openapi/route.js";

export interface Issue {
  message: string;
  path: Path;
}

/** A contract ready to run: its operations, its generated validators and its model. */
export interface Contract extends BuiltContract {
  operations: ReadonlyMap<string, Operation>;
  model: Model;
  /** The same, without freezing. */
  fastModel: Model;
  is(definition: string, value: unknown): boolean;
  /** Empty for a valid value. */
  issuesOf(definition: string, value: unknown): readonly Issue[];
  isWellFormed(call: Call): boolean;
  isReply(operation: string, value: unknown): boolean;
  /** The first way in which a call's arguments break their schemas. */
  malformation(call: Call): string | undefined;
  /** Its profile has no state. */
  isPure(operation: Operation): boolean;
  /** For an OpenAPI document, what is inferred from it. */
  service?: Service;
}

interface ContractModule {
  validators: Record<string, (value: unknown) => unknown>;
  reference?: { default?: AnyReference };
  observe(observer: Observer): void;
}

export function describeIssue({ path, message }: Issue, top?: string): string {
  const place = [...(top === undefined ? [] : [top]), ...path].join(".");
  return place === "" ? message : `${place}: ${message}`;
}

/** The operation that answers shape cases needs no rules from the reference: the root schema is its rule. */
function shapeRules(isValid: (value: unknown) => boolean): AnyRule[] {
  return [
    rule(
      "shape.valid",
      "A value that the root schema accepts is valid.",
      ({ reply }, value) => isValid(value) && reply(true),
    ),
    refuse("shape.invalid", "A value that the root schema rejects is not valid.", ({ reply }) => reply(false)),
  ];
}

function referenceOf(built: BuiltContract, module: ContractModule): AnyReference {
  if (!module.reference) return { initial: null, operations: {} };
  const mistake = mistakeIn(module.reference.default, built.manifest.operations);
  if (mistake !== undefined) throw new ReferenceFault(`${placeIn(built)}: the reference ${mistake}`);
  const names = built.manifest.operations.map(({ name }) => name);
  return withCheckedHooks(module.reference.default as AnyReference, names);
}

function importCode(built: BuiltContract, code: string): Promise<ContractModule> {
  const source = Buffer.from(`${code}\n//# sourceURL=${SOURCE_NAME}`).toString("base64");
  return import(/* @vite-ignore */ `data:text/javascript;base64,${source}`).catch((error) => {
    throw new ReferenceFault(`${placeIn(built, error)}: the reference does not load: ${messageOf(error)}`);
  });
}

export async function openContract(built: BuiltContract): Promise<Contract> {
  const module = await importCode(built, built.code);
  if (!built.document) return contractOf(built, module);
  const { service, ...inferred } = (await import("./openapi/open.js")).openDocument(
    built.document,
    module.reference ? module.reference.default : {},
    placeIn(built),
  );
  return { ...contractOf(built, { ...module, ...inferred }), service };
}

/** A second copy of a reference, which reports what it compares. */
export interface Instrumented extends Pick<Contract, "model" | "fastModel">, Pick<ContractModule, "observe"> {
  sites: readonly SiteKind[];
}

let copies = 0;

/** Undefined for a contract whose reference was not bundled. */
export async function openInstrumented(contract: Contract): Promise<Instrumented | undefined> {
  if (contract.referenceFile === undefined) return undefined;
  const { code, sites } = (await import("./instrument.js")).instrument(contract.code);
  // Equal code would be one module, with one observer.
  const module = await importCode(contract, `${code}\n// ${copies++}`);
  const { model, fastModel } = contractOf(contract, module);
  return { model, fastModel, sites, observe: module.observe };
}

function contractOf(built: BuiltContract, module: ContractModule): Contract {
  const { exported, root } = built.manifest.bundle;
  const guards = new Map(exported.map((name) => [name, module.validators[`is${name}`]]));
  const is = (definition: string, value: unknown): boolean => guards.get(definition)?.(value) === true;
  const issuesOf = (definition: string, value: unknown): readonly Issue[] =>
    (module.validators[`validate${definition}`]?.(value) as { issues?: Issue[] } | undefined)?.issues ?? [];

  const written = referenceOf(built, module);
  const rules = { ...written.operations };
  for (const { name, answers } of built.manifest.operations) {
    if (answers === "shapeCases" && root) rules[name] = shapeRules((value) => is(root, value));
  }
  // Until a contract has a reference, only its shapes can be judged.
  const operations = new Map(
    built.manifest.operations.filter(({ name }) => rules[name]).map((each) => [each.name, each]),
  );

  function isWellFormed({ operation, args }: Call): boolean {
    const params = operations.get(operation)?.params ?? [];
    if (args.length > params.length) return false;
    return params.every(({ definition, required }, i) => (args[i] === undefined ? !required : is(definition, args[i])));
  }

  function malformation({ operation, args }: Call): string | undefined {
    const params = operations.get(operation)?.params ?? [];
    if (args.length > params.length) return `${operation} takes at most ${params.length} arguments, not ${args.length}`;
    for (const [i, { name, definition, required }] of params.entries()) {
      if (args[i] === undefined && required) return `the argument "${name}" is missing`;
      const [issue] = args[i] === undefined ? [] : issuesOf(definition, args[i]);
      if (issue) return describeIssue(issue, name);
    }
    return undefined;
  }

  const isReply = (operation: string, value: unknown): boolean => is(operations.get(operation)?.result ?? "", value);
  const reference = { ...written, operations: rules };
  const modelSource = { reference, isWellFormed, isReply, placeOf: (error?: unknown) => placeIn(built, error) };
  return {
    ...built,
    operations,
    model: createModel(modelSource),
    fastModel: createModel(modelSource, false),
    is,
    issuesOf,
    isWellFormed,
    isReply,
    malformation,
    isPure: ({ profile, answers }) => answers !== undefined || reference.profiles?.[profile] === "pure",
  };
}

export function operationAnswering(contract: Contract, cases: "shapeCases" | "stateCases"): Operation | undefined {
  return [...contract.operations.values()].find(({ answers }) => answers === cases);
}

/** Whether the contract says anything about a call. A patched world need not satisfy the schemas. */
export function isJudged(contract: Contract, call: Call): boolean {
  if (contract.model.reference.malformed || contract.operations.get(call.operation)?.answers) return true;
  return contract.isWellFormed(call);
}

/** Whether the reference has an answer to a call that may break the schemas. */
export function isAnswerable(contract: Contract, call: Call): boolean {
  if (!isJudged(contract, call)) return false;
  try {
    if (!contract.isWellFormed(call)) contract.model.step(contract.model.initial, call, 0, placeholders(0));
    return true;
  } catch (error) {
    if (error instanceof ReferenceFault) return false;
    throw error;
  }
}
