import type { AliasEvent, MappingEvent, PopEvent, ScalarEvent, SequenceEvent } from "js-yaml";
import { MAX_DEPTH, MAX_VALUES, TOO_DEEP } from "../json/text.js";
import { isObject, preview } from "../json/value.js";
import { AssayError } from "./error.js";
import { locator, type Member, type TextPosition } from "./position.js";
import { MAX_BYTES, type Parsed, type Place } from "./syntax.js";
import { eventsOf, jsYaml } from "./yaml-events.js";
import { scalarValue } from "./yaml-scalar.js";

type NodeEvent = ScalarEvent | AliasEvent | MappingEvent | SequenceEvent;

/** An anchor's value, with its extent once every alias in it is written out. */
interface Anchored {
  value: unknown;
  index: number;
  values: number;
  characters: number;
  height: number;
}

interface YamlNode extends TextPosition {
  index: number;
}

/** Aliases let a few lines stand for billions of values. Written out, a file must fit the limits of a JSON file. */
const TOO_LARGE = "its aliases expand past the limit of 5 million values and keys, or 64 MB.";

export function* parseYaml(text: string, place: Place): Generator<Parsed> {
  const { EVENT_ID, SCALAR_STYLE, getScalarValue } = jsYaml();
  const events = eventsOf(text, place) as (NodeEvent | PopEvent)[];
  /** For the event that starts a node, the index past its last; for an alias, that of its anchor's node. */
  const [ends, targets] = [new Int32Array(events.length), new Int32Array(events.length)];
  const anchors = new Map<string, Anchored | undefined>();
  /** Put off until the document is known to fit, since they copy. A source comes before what merges it. */
  const merges: [into: object, source: object][] = [];
  let [next, values, characters, deepest] = [0, 0, 0, 0];

  /** Negative for a value that is left out. */
  function offsetOf(index: number): number {
    const event = events[index] as NodeEvent;
    if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
    if (event.type !== EVENT_ID.SCALAR) return event.start;
    if (event.valueStart < 0) return Math.max(event.tagStart, event.anchorStart - 1);
    // A quoted scalar's value starts after its quote, and a block's on the line after its sign.
    const sign = { [SCALAR_STYLE.LITERAL_BLOCK]: "|", [SCALAR_STYLE.FOLDED_BLOCK]: ">" }[event.style as number];
    return sign
      ? text.lastIndexOf(sign, event.valueStart - 1)
      : event.valueStart - Number(event.style !== SCALAR_STYLE.PLAIN);
  }

  function fail(index: number, message: string): never {
    while (index > 0 && !(events[index]!.type !== EVENT_ID.POP && offsetOf(index) >= 0)) index--;
    throw new AssayError(`${place(index > 0 ? offsetOf(index) : 0)}: ${message}`);
  }

  function count(index: number, moreValues: number, moreCharacters: number, depth: number): void {
    if (depth > MAX_DEPTH) fail(index, `${TOO_DEEP}.`);
    deepest = Math.max(deepest, depth);
    values += moreValues;
    characters += moreCharacters;
    if (values > MAX_VALUES || characters > MAX_BYTES.json) fail(index, TOO_LARGE);
  }

  /** Takes the next node, which has `depth` collections around it. */
  function read(depth: number, isKey = false): unknown {
    const index = next++;
    const event = events[index] as NodeEvent;
    if (isKey && event.type !== EVENT_ID.SCALAR) fail(index, "a key must be text, as in JSON.");
    const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    ends[index] = next;
    if (event.type === EVENT_ID.ALIAS) {
      const anchored = anchors.get(anchor!) ?? fail(index, `no anchor &${anchor} ends before this alias.`);
      count(index, anchored.values, anchored.characters, depth + anchored.height);
      targets[index] = anchored.index;
      return anchored.value;
    }
    if (anchor === undefined) return readContent(index, depth, isKey);
    const before = { values, characters, deepest };
    anchors.set(anchor, undefined);
    deepest = depth;
    const value = readContent(index, depth, isKey);
    const extent = { values: values - before.values, characters: characters - before.characters };
    anchors.set(anchor, { value, index, ...extent, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  function readContent(index: number, depth: number, isKey: boolean): unknown {
    const event = events[index] as NodeEvent;
    if (event.type === EVENT_ID.SCALAR) {
      const source = getScalarValue(text, event);
      count(index, 1, source.length, depth);
      if (isKey) return source;
      const tag = event.tagStart < 0 ? "" : text.slice(event.tagStart, event.tagEnd);
      const value = scalarValue(source, event.style === SCALAR_STYLE.PLAIN, tag);
      if (value === undefined) fail(index, `${preview(source, 40)} is not a ${tag}.`);
      if (typeof value === "number" && !Number.isFinite(value))
        fail(index, `JSON has no value like ${source.slice(0, 40)}. If it is text, put it in quotes.`);
      return value;
    }
    count(index, 1, 0, depth + 1);
    const value = event.type === EVENT_ID.MAPPING ? readMapping(depth + 1) : readSequence(depth + 1);
    ends[index] = ++next;
    return value;
  }

  function readSequence(depth: number): unknown[] {
    const items: unknown[] = [];
    while (events[next]!.type !== EVENT_ID.POP) items.push(read(depth));
    // A list that was pushed to has room for 17 items, however few it holds.
    return items.slice();
  }

  function readMapping(depth: number): object {
    const object = {};
    while (events[next]!.type !== EVENT_ID.POP) {
      const index = next;
      const key = read(depth, true) as string;
      const value = read(depth);
      if (key === "<<" && (events[index] as ScalarEvent).style === SCALAR_STYLE.PLAIN)
        for (const source of [value].flat())
          merges.push([object, isObject(source) ? source : fail(index, "<< merges only mappings.")]);
      else if (Object.hasOwn(object, key)) fail(index, `the key ${JSON.stringify(key)} appears twice.`);
      else put(object, key, value);
    }
    return object;
  }

  function* membersOf(node: YamlNode): Generator<Member<YamlNode>> {
    const start = targets[node.index] || node.index;
    const isMapping = events[start]!.type === EVENT_ID.MAPPING;
    for (let index = start + 1, item = 0; index < ends[start]! - 1; index = ends[index]!) {
      const keyOffset = isMapping ? offsetOf(index) : -1;
      const key = isMapping ? getScalarValue(text, events[index++] as ScalarEvent) : item++;
      const offset = [offsetOf(index), keyOffset, node.offset].find((each) => each >= 0)!;
      yield [key, { index, offset, keyOffset: keyOffset < 0 ? undefined : keyOffset }];
    }
  }

  // Each document is its own event, one node and a closing event. A closing `---` starts one with nothing in it.
  for (next = 1; next < events.length; next += 2) {
    const root = { index: next, offset: offsetOf(next) };
    anchors.clear();
    const value = read(0);
    for (const [into, source] of merges.splice(0))
      for (const [key, part] of Object.entries(source)) if (!Object.hasOwn(into, key)) put(into, key, part);
    if (root.offset >= 0) yield { value, offsetOf: locator(root, membersOf) };
  }
}

function put(object: object, key: string, value: unknown): void {
  if (key !== "__proto__") (object as Record<string, unknown>)[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
