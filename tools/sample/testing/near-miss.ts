import { Arbitrary, type Random as FastCheckRandom, Stream, Value } from "fast-check";
import { Random } from "../../json/random.js";
import { AssayError } from "../../io/error.js";
import type { Json } from "../../json/value.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import { type SchemaFault, faultsOf, type NearMiss } from "../faults.js";
import { spaceOf } from "../../logic/space.js";
import { INVALID, VALID } from "../../logic/verdict.js";
import { simplerThan } from "../shrink.js";

export type { NearMiss };

class NearMissArbitrary extends Arbitrary<NearMiss> {
  private faults: SchemaFault[] | undefined;

  constructor(
    private readonly bundle: Bundle,
    private readonly key: string,
    private readonly is: (value: Json) => boolean,
  ) {
    super();
  }

  private isInvalid(value: Json): boolean {
    return (
      !this.is(value) && spaceOf(this.bundle).judge(this.bundle.definitions[this.key] as Schema, value) === INVALID
    );
  }

  override generate(source: FastCheckRandom): Value<NearMiss> {
    const random = new Random(source.nextInt());
    const faults = (this.faults ??= faultsOf(this.bundle, this.key));
    for (let attempt = 0; attempt < 100 + 20 * faults.length; attempt++) {
      const { path, fault, resolve } = random.pick(faults);
      const resolved = resolve();
      const value = resolved?.draw(random, path.length + random.below(3));
      if (value !== undefined && this.isInvalid(value)) return new Value({ value, path, fault }, resolved?.schema);
    }
    throw new AssayError(`${this.key}: found no invalid value.`);
  }

  override canShrinkWithoutContext(_: unknown): _ is NearMiss {
    return false;
  }

  override shrink(miss: NearMiss, schema: unknown): Stream<Value<NearMiss>> {
    const { judge } = spaceOf(this.bundle);
    return new Stream(simplerThan(miss.value))
      .filter((value) => judge(schema as Schema, value) === VALID && this.isInvalid(value))
      .map((value) => new Value({ ...miss, value: structuredClone(value) }, schema));
  }
}

/** Invalid values of one definition, each with one fault, which shrinking keeps. `is` is its generated validator. */
export function nearMissOf(
  bundle: Bundle,
  key: string,
  is: (value: Json) => boolean = () => false,
): Arbitrary<NearMiss> {
  return new NearMissArbitrary(bundle, key, is);
}
