import { Arbitrary, type Random as FastCheckRandom, Stream, Value } from "fast-check";
import { Random } from "../json/random.js";
import type { Json } from "../json/value.js";
import type { Bundle } from "../schema/bundle.js";
import { spaceOf } from "../logic/space.js";
import { VALID } from "../logic/verdict.js";
import { simplerThan } from "./shrink.js";
import { validDraw } from "./valid-draw.js";

class ValidArbitrary extends Arbitrary<Json> {
  constructor(
    private readonly draw: (random: Random) => Json,
    private readonly accepts: (value: Json) => boolean,
  ) {
    super();
  }

  override generate(source: FastCheckRandom): Value<Json> {
    return new Value(this.draw(new Random(source.nextInt())), undefined);
  }

  override canShrinkWithoutContext(value: unknown): value is Json {
    return value !== undefined && this.accepts(value as Json);
  }

  override shrink(value: Json): Stream<Value<Json>> {
    return new Stream(simplerThan(value)).filter(this.accepts).map((it) => new Value(structuredClone(it), undefined));
  }
}

/** Valid values of one definition, which shrink to valid values. `is`, its generated validator, has the last word. */
export function arbitraryOf(bundle: Bundle, key: string, is: (value: Json) => boolean = () => true): Arbitrary<Json> {
  const schema = { $ref: key };
  return new ValidArbitrary(
    validDraw(bundle, key, is),
    (value) => is(value) && spaceOf(bundle).judge(schema, value) === VALID,
  );
}
