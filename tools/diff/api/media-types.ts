/** Without its `charset` and spaces, and in lower case. */
export const plain = (mediaType: string): string => mediaType.toLowerCase().replace(/\s|;\s*charset=[^;,]*/g, "");

const essenceOf = (mediaType: string): string => plain(mediaType).split(";")[0]!;

export const charsetOf = (mediaType: string): string =>
  /;\s*charset="?([^;"\s]*)/.exec(mediaType.toLowerCase())?.[1]?.replace("utf8", "utf-8") ?? "utf-8";

/** The most specific of the entries that takes in a media type. */
export function covering<T extends { mediaType: string }>(mediaType: string, entries: T[]): T | undefined {
  const wider = [plain(mediaType), essenceOf(mediaType), essenceOf(mediaType).replace(/\/.*/, "/*"), "*/*"];
  return wider.flatMap((type) => entries.filter((it) => plain(it.mediaType) === type))[0];
}
