import { InvalidArgumentError, Option } from "commander";

/** Gives `flags.map`, in the form that the library's `map` option takes. */
export function mapOption(): Option {
  const option = new Option("--map <prefix=folder>", "the folder that stands for a URL prefix in $ref; may repeat");
  return option.argParser((text, earlier: Record<string, string> = {}) => {
    const [, prefix, folder] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (prefix !== undefined && URL.canParse(prefix)) return { ...earlier, [prefix]: folder! };
    throw new InvalidArgumentError(
      "Give a URL prefix and a folder, as in https://example.com/schemas/=vendor/schemas.",
    );
  });
}
