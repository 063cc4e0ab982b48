// A package registry. A call that needs an owner starts with a token's secret; a refusal is a reply with a `code`.
import { createHash } from "node:crypto";
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type {
  Implementation,
  NewOwner,
  Package,
  Problem,
  Release,
  Scope,
  Token,
  Transfer,
  Upload,
} from "../../generated/packages/index.js";
import { compare, isPrerelease, satisfies } from "./versions.js";

/** `ancestors` are the ids of the tokens that it descends from. A revoked token has no row. */
type TokenRow = Token & { owner: string; ancestors: string[] };
/** `content` is in hex. A published upload has no row. */
type UploadRow = { id: string; owner: string; size: number; content: string; expiresAt: string };
type State = {
  owners: NewOwner[];
  tokens: TokenRow[];
  uploads: UploadRow[];
  packages: Package[];
  transfers: Transfer[];
};
/** A rule for any operation that takes a secret and then a request with these fields. */
type Guard<Request, Reply> = Rule<State, [auth: string, request: Request], Reply | Problem>;

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const UPLOAD_IDLE = HOUR;
const YANK_WINDOW = 72 * HOUR;
const OFFER_LIFE = 7 * DAY;
const MAX_TOKENS = 5;
const MAX_UPLOADS = 3;

const problem = (code: Problem["code"]): Problem => ({ code });
const stamp = (time: number): string => new Date(time).toISOString();
const lapsed = ({ expiresAt }: { expiresAt: string | null }, now: number): boolean =>
  expiresAt !== null && now >= Date.parse(expiresAt);
const totalSize = (rows: { size: number }[]): number => rows.reduce((sum, { size }) => sum + size, 0);
const swap = <Row>(rows: Row[], old: Row, next: Row): Row[] => rows.map((row) => (row === old ? next : row));
const uuid = (group: string) => ({
  example: (serial: number) => `00000000-0000-4000-${group}-${String(serial).padStart(12, "0")}`,
});
const TOKEN_ID = uuid("8000");
const UPLOAD_ID = uuid("9000");
const SECRET = { example: (serial: number) => `pkg_${String(serial).padStart(36, "0")}` };

const liveTokens = (state: State, now: number): TokenRow[] => state.tokens.filter((token) => !lapsed(token, now));
const bearer = (state: State, auth: string): TokenRow => state.tokens.find(({ secret }) => secret === auth)!;
const caller = (state: State, auth: string): string => bearer(state, auth).owner;
/** Whether a pattern takes in a name, or all that another pattern does. */
const covers = (pattern: string, other: string): boolean =>
  pattern.endsWith("*") ? other.startsWith(pattern.slice(0, -1)) : other === pattern;

const hex = (base64: string): string => Buffer.from(base64, "base64").toString("hex");
const received = (upload: UploadRow): number => upload.content.length / 2;
const checksumOf = (upload: UploadRow): string =>
  `sha256:${createHash("sha256").update(upload.content, "hex").digest("hex")}`;
const uploadOf = (state: State, id: string): UploadRow => state.uploads.find((upload) => upload.id === id)!;
const openUploads = (state: State, owner: string, now: number): UploadRow[] =>
  state.uploads.filter((upload) => upload.owner === owner && !lapsed(upload, now));
function progress(upload: UploadRow): Upload {
  const { id, size, expiresAt } = upload;
  return { id, size, received: received(upload), checksum: checksumOf(upload), expiresAt };
}

const named = (state: State, name: string): Package | undefined => state.packages.find((row) => row.name === name);
const releaseOf = (state: State, name: string, version: string | null): Release | undefined =>
  named(state, name)?.versions.find((release) => release.version === version);
const available = (row: Package | undefined): Release[] => row?.versions.filter(({ yanked }) => !yanked) ?? [];
const resolves = (releases: Release[], range: string): boolean =>
  releases.some(({ version }) => satisfies(version, range));
const rangesOn = (row: Package, name: string): string[] =>
  available(row).flatMap(({ dependencies }) => (Object.hasOwn(dependencies, name) ? [dependencies[name]!] : []));
const saved = (state: State, row: Package): State => ({
  ...state,
  packages: [...state.packages.filter(({ name }) => name !== row.name), row].sort((a, b) => (a.name < b.name ? -1 : 1)),
});

const quotaOf = (state: State, owner: string): number =>
  state.owners.find(({ handle }) => handle === owner)!.quotaBytes;
const stored = (state: State, owner: string): number =>
  totalSize(state.packages.filter((row) => row.owner === owner).flatMap(available));
const room = (state: State, owner: string, now: number): number =>
  quotaOf(state, owner) - stored(state, owner) - totalSize(openUploads(state, owner, now));

const transferOf = (state: State, id: number): Transfer => state.transfers.find((transfer) => transfer.id === id)!;
const isOpen = (transfer: Transfer, now: number): boolean => transfer.status === "pending" && !lapsed(transfer, now);

const authenticated = <Rest extends unknown[], Reply>(): Rule<State, [auth: string, ...Rest], Reply | Problem> =>
  refuse(
    "auth.invalid",
    "The token must be known, not revoked and not expired.",
    ({ state, now, reply }, auth, ..._rest) => {
      return !liveTokens(state, now).some(({ secret }) => secret === auth) && reply(problem("UNAUTHENTICATED"));
    },
  );

const scoped = <Request, Reply>(scope: Scope): Guard<Request, Reply> =>
  refuse("auth.scope", "The token must have the operation's scope.", ({ state, reply }, auth, _request) => {
    return !bearer(state, auth).scopes.includes(scope) && reply(problem("MISSING_SCOPE"));
  });

const covered = <Request extends { name: string }, Reply>(): Guard<Request, Reply> =>
  refuse("auth.pattern", "The token's pattern must cover the package.", ({ state, reply }, auth, { name }) => {
    return !covers(bearer(state, auth).packages, name) && reply(problem("PACKAGE_NOT_COVERED"));
  });

const packageExists = <Request extends { name: string }, Reply>(): Guard<Request, Reply> =>
  refuse("package.unknown", "The package must exist.", ({ state, reply }, _auth, { name }) => {
    return !named(state, name) && reply(problem("PACKAGE_NOT_FOUND"));
  });

const ownsPackage = <Request extends { name: string }, Reply>(): Guard<Request, Reply> =>
  refuse("package.not-owner", "Only its present owner changes a package.", ({ state, reply }, auth, { name }) => {
    const row = named(state, name);
    return row !== undefined && row.owner !== caller(state, auth) && reply(problem("NOT_OWNER"));
  });

const ownsUpload = <Request extends { uploadId: string }, Reply>(): Guard<Request, Reply> =>
  refuse(
    "upload.unknown",
    "The upload must be the owner's, and not yet published.",
    ({ state, reply }, auth, { uploadId }) => {
      const mine = state.uploads.some(({ id, owner }) => id === uploadId && owner === caller(state, auth));
      return !mine && reply(problem("UPLOAD_NOT_FOUND"));
    },
  );

const uploadOpen = <Request extends { uploadId: string }, Reply>(): Guard<Request, Reply> =>
  refuse(
    "upload.expired",
    "An upload ends after an hour with no new bytes.",
    ({ state, now, reply }, _auth, { uploadId }) => {
      return lapsed(uploadOf(state, uploadId), now) && reply(problem("UPLOAD_EXPIRED"));
    },
  );

const versionExists = <Request extends { name: string; version: string | null }, Reply>(): Guard<Request, Reply> =>
  refuse("version.unknown", "The version must exist.", ({ state, reply }, _auth, { name, version }) => {
    return !releaseOf(state, name, version) && reply(problem("VERSION_NOT_FOUND"));
  });

const notYanked = <Request extends { name: string; version: string | null }, Reply>(): Guard<Request, Reply> =>
  refuse("version.yanked", "The version must not be yanked.", ({ state, reply }, _auth, { name, version }) => {
    return releaseOf(state, name, version)!.yanked && reply(problem("VERSION_YANKED"));
  });

const latestIsStable = <Request extends { tag?: string; version: string | null }, Reply>(): Guard<Request, Reply> =>
  refuse("tag.prerelease", "A prerelease cannot be tagged latest.", ({ reply }, _auth, { tag, version }) => {
    return tag === "latest" && isPrerelease(version!) && reply(problem("PRERELEASE_AS_LATEST"));
  });

export default defineReference<Implementation, State>({
  initial: { owners: [], tokens: [], uploads: [], packages: [], transfers: [] },
  operations: {
    createOwner: [
      refuse("createOwner.taken", "A handle has one owner.", ({ state, reply }, { handle }) => {
        return state.owners.some((owner) => owner.handle === handle) && reply(problem("HANDLE_TAKEN"));
      }),
      rule(
        "createOwner.created",
        "A new owner gets a root token, with every scope and no end.",
        ({ state, fresh, reply }, owner) => {
          const rootToken: Token = {
            id: fresh("token", TOKEN_ID),
            secret: fresh("secret", SECRET),
            scopes: ["publish", "maintain", "yank", "admin"],
            packages: "*",
            expiresAt: null,
          };
          const tokens = [...state.tokens, { ...rootToken, owner: owner.handle, ancestors: [] }];
          return reply({ handle: owner.handle, rootToken }, { ...state, owners: [...state.owners, owner], tokens });
        },
      ),
    ],
    createToken: [
      authenticated(),
      scoped("admin"),
      refuse(
        "createToken.too-broad",
        "A token grants only the scopes and packages that it has.",
        ({ state, reply }, auth, { scopes, packages = "*" }) => {
          const parent = bearer(state, auth);
          const within = scopes.every((scope) => parent.scopes.includes(scope)) && covers(parent.packages, packages);
          return !within && reply(problem("TOKEN_TOO_BROAD"));
        },
      ),
      refuse(
        "createToken.too-many",
        "An owner has at most five live tokens, with the root token.",
        ({ state, now, reply }, auth) => {
          const held = liveTokens(state, now).filter(({ owner }) => owner === caller(state, auth));
          return held.length >= MAX_TOKENS && reply(problem("TOO_MANY_TOKENS"));
        },
      ),
      rule(
        "createToken.created",
        "The new token ends when asked, or with its parent if that is sooner.",
        ({ state, now, fresh, reply }, auth, { scopes, packages = "*", expiresInDays }) => {
          const parent = bearer(state, auth);
          const asked = now + expiresInDays * DAY;
          const expiresAt = lapsed(parent, asked) ? parent.expiresAt : stamp(asked);
          const token = { id: fresh("token", TOKEN_ID), secret: fresh("secret", SECRET), scopes, packages, expiresAt };
          const row = { ...token, owner: parent.owner, ancestors: [...parent.ancestors, parent.id] };
          return reply(token, { ...state, tokens: [...state.tokens, row] });
        },
      ),
    ],
    revokeToken: [
      authenticated(),
      scoped("admin"),
      refuse(
        "revokeToken.unknown",
        "The token must be a live one of the same owner.",
        ({ state, now, reply }, auth, tokenId) => {
          const mine = liveTokens(state, now).some(({ id, owner }) => id === tokenId && owner === caller(state, auth));
          return !mine && reply(problem("TOKEN_NOT_FOUND"));
        },
      ),
      refuse("revokeToken.root", "The root token cannot be revoked.", ({ state, reply }, _auth, tokenId) => {
        const root = state.tokens.some(({ id, ancestors }) => id === tokenId && ancestors.length === 0);
        return root && reply(problem("ROOT_TOKEN"));
      }),
      rule(
        "revokeToken.revoked",
        "The token ends, with all that descend from it.",
        ({ state, now, reply }, _auth, tokenId) => {
          const ends = ({ id, ancestors }: TokenRow): boolean => id === tokenId || ancestors.includes(tokenId);
          const tokens = state.tokens.filter((token) => !ends(token));
          return reply({ revoked: liveTokens(state, now).filter(ends).length }, { ...state, tokens });
        },
      ),
    ],
    getAccount: [
      authenticated(),
      rule(
        "getAccount.shown",
        "Any live token shows its owner's storage and the offers that await an answer.",
        ({ state, now, reply }, auth) => {
          const handle = caller(state, auth);
          return reply({
            handle,
            quotaBytes: quotaOf(state, handle),
            storedBytes: stored(state, handle),
            reservedBytes: totalSize(openUploads(state, handle, now)),
            incomingTransfers: state.transfers.filter((transfer) => transfer.to === handle && isOpen(transfer, now)),
          });
        },
      ),
    ],
    startUpload: [
      authenticated(),
      scoped("publish"),
      refuse("startUpload.too-many", "An owner has at most three open uploads.", ({ state, now, reply }, auth) => {
        return openUploads(state, caller(state, auth), now).length >= MAX_UPLOADS && reply(problem("TOO_MANY_UPLOADS"));
      }),
      refuse(
        "startUpload.quota",
        "Stored versions and open uploads must fit the quota together.",
        ({ state, now, reply }, auth, { size }) => {
          return size > room(state, caller(state, auth), now) && reply(problem("QUOTA_EXCEEDED"));
        },
      ),
      rule(
        "startUpload.started",
        "The upload opens empty, and reserves its whole size.",
        ({ state, now, fresh, reply }, auth, { size }) => {
          const id = fresh("upload", UPLOAD_ID);
          const upload = { id, owner: caller(state, auth), size, content: "", expiresAt: stamp(now + UPLOAD_IDLE) };
          return reply(progress(upload), { ...state, uploads: [...state.uploads, upload] });
        },
      ),
    ],
    uploadChunk: [
      authenticated(),
      scoped("publish"),
      ownsUpload(),
      uploadOpen(),
      rule(
        "uploadChunk.resent",
        "Bytes that are already there are acknowledged, and change nothing.",
        ({ state, reply }, _auth, { uploadId, offset, data }) => {
          const upload = uploadOf(state, uploadId);
          return upload.content.startsWith(hex(data), offset * 2) && reply(progress(upload));
        },
      ),
      refuse(
        "uploadChunk.offset",
        "New bytes start where the received ones end.",
        ({ state, reply }, _auth, { uploadId, offset }) => {
          return offset !== received(uploadOf(state, uploadId)) && reply(problem("OFFSET_MISMATCH"));
        },
      ),
      refuse(
        "uploadChunk.too-long",
        "A chunk may not run past the declared size.",
        ({ state, reply }, _auth, { uploadId, offset, data }) => {
          return offset + hex(data).length / 2 > uploadOf(state, uploadId).size && reply(problem("SIZE_EXCEEDED"));
        },
      ),
      rule(
        "uploadChunk.appended",
        "The bytes are appended, and the upload has another hour.",
        ({ state, now, reply }, _auth, { uploadId, data }) => {
          const upload = uploadOf(state, uploadId);
          const next = { ...upload, content: upload.content + hex(data), expiresAt: stamp(now + UPLOAD_IDLE) };
          return reply(progress(next), { ...state, uploads: swap(state.uploads, upload, next) });
        },
      ),
    ],
    publish: [
      authenticated(),
      scoped("publish"),
      covered(),
      ownsPackage(),
      refuse(
        "publish.namespace",
        "A namespace belongs to the owner with that handle.",
        ({ state, reply }, auth, { name }) => {
          const foreign = name.startsWith("@") && !name.startsWith(`@${caller(state, auth)}/`);
          return foreign && reply(problem("FOREIGN_NAMESPACE"));
        },
      ),
      refuse(
        "publish.similar-name",
        "Two names may not differ only by a hyphen for an underscore.",
        ({ state, reply }, _auth, { name }) => {
          const alike = (row: Package): boolean => row.name.replaceAll("_", "-") === name.replaceAll("_", "-");
          return state.packages.some((row) => row.name !== name && alike(row)) && reply(problem("NAME_TOO_SIMILAR"));
        },
      ),
      refuse(
        "publish.version-exists",
        "A version is published once, even if it was yanked since.",
        ({ state, reply }, _auth, { name, version }) => {
          return releaseOf(state, name, version) !== undefined && reply(problem("VERSION_EXISTS"));
        },
      ),
      latestIsStable(),
      ownsUpload(),
      uploadOpen(),
      refuse(
        "publish.incomplete",
        "Every declared byte must have arrived.",
        ({ state, reply }, _auth, { uploadId }) => {
          const upload = uploadOf(state, uploadId);
          return received(upload) < upload.size && reply(problem("UPLOAD_INCOMPLETE"));
        },
      ),
      refuse(
        "publish.checksum",
        "The checksum must be that of the uploaded bytes.",
        ({ state, reply }, _auth, { uploadId, checksum }) => {
          return checksum !== checksumOf(uploadOf(state, uploadId)) && reply(problem("CHECKSUM_MISMATCH"));
        },
      ),
      refuse(
        "publish.dependency",
        "Each dependency must match a version of another package that is not yanked.",
        ({ state, reply }, _auth, { name, dependencies = {} }) => {
          const met = Object.entries(dependencies).every(
            ([other, range]) => other !== name && resolves(available(named(state, other)), range),
          );
          return !met && reply(problem("UNRESOLVED_DEPENDENCY"));
        },
      ),
      rule(
        "publish.published",
        "The upload becomes the version. It takes the given tag, or else latest if it is stable and higher.",
        ({ state, now, reply }, auth, { name, version, uploadId, checksum, dependencies = {}, tag }) => {
          const owner = caller(state, auth);
          const row: Package = named(state, name) ?? { name, owner, distTags: {}, versions: [] };
          const release = {
            version,
            size: uploadOf(state, uploadId).size,
            checksum,
            dependencies,
            publishedBy: owner,
            publishedAt: stamp(now),
            deprecated: null,
            yanked: false,
          };
          const { latest } = row.distTags;
          const leads = !isPrerelease(version) && (latest === undefined || compare(version, latest) > 0);
          const next = {
            ...row,
            distTags: tag !== undefined || leads ? { ...row.distTags, [tag ?? "latest"]: version } : row.distTags,
            versions: [...row.versions, release].sort((a, b) => compare(a.version, b.version)),
          };
          return reply(next, { ...saved(state, next), uploads: state.uploads.filter(({ id }) => id !== uploadId) });
        },
      ),
    ],
    setDistTag: [
      authenticated(),
      scoped("maintain"),
      covered(),
      packageExists(),
      ownsPackage(),
      refuse(
        "setDistTag.latest-stays",
        "The latest tag can be moved, but not removed.",
        ({ reply }, _auth, { tag, version }) => {
          return tag === "latest" && version === null && reply(problem("LATEST_REQUIRED"));
        },
      ),
      rule(
        "setDistTag.removed",
        "With no version, the tag is removed if it is there.",
        ({ state, reply }, _auth, { name, tag, version }) => {
          if (version !== null) return false;
          const row = named(state, name)!;
          const next = {
            ...row,
            distTags: Object.fromEntries(Object.entries(row.distTags).filter(([key]) => key !== tag)),
          };
          return reply(next, saved(state, next));
        },
      ),
      versionExists(),
      notYanked(),
      latestIsStable(),
      rule("setDistTag.set", "The tag points at the version.", ({ state, reply }, _auth, { name, tag, version }) => {
        const row = named(state, name)!;
        const next = { ...row, distTags: { ...row.distTags, [tag]: version! } };
        return reply(next, saved(state, next));
      }),
    ],
    deprecate: [
      authenticated(),
      scoped("maintain"),
      covered(),
      packageExists(),
      ownsPackage(),
      refuse(
        "deprecate.no-match",
        "The range must match a version that is not yanked.",
        ({ state, reply }, _auth, { name, range }) => {
          return !resolves(available(named(state, name)), range) && reply(problem("VERSION_NOT_FOUND"));
        },
      ),
      rule(
        "deprecate.marked",
        "Each such version gets the message; an empty one lifts the deprecation.",
        ({ state, reply }, _auth, { name, range, message }) => {
          const row = named(state, name)!;
          const versions = row.versions.map((release) =>
            !release.yanked && satisfies(release.version, range)
              ? { ...release, deprecated: message || null }
              : release,
          );
          return reply({ ...row, versions }, saved(state, { ...row, versions }));
        },
      ),
    ],
    yank: [
      authenticated(),
      scoped("yank"),
      covered(),
      packageExists(),
      ownsPackage(),
      versionExists(),
      notYanked(),
      refuse(
        "yank.too-late",
        "A version can be yanked until it is 72 hours old.",
        ({ state, now, reply }, _auth, { name, version }) => {
          const closes = Date.parse(releaseOf(state, name, version)!.publishedAt) + YANK_WINDOW;
          return now >= closes && reply(problem("YANK_WINDOW_CLOSED"));
        },
      ),
      refuse(
        "yank.dependents",
        "A version that is not yanked must keep a match for each dependency.",
        ({ state, reply }, _auth, { name, version }) => {
          const left = available(named(state, name)).filter((release) => release.version !== version);
          const ranges = state.packages.flatMap((row) => rangesOn(row, name));
          return ranges.some((range) => !resolves(left, range)) && reply(problem("HAS_DEPENDENTS"));
        },
      ),
      rule(
        "yank.yanked",
        "The version frees its storage and loses its tags; latest goes to the highest stable one left.",
        ({ state, reply }, _auth, { name, version }) => {
          const row = named(state, name)!;
          const release = releaseOf(state, name, version)!;
          const versions = swap(row.versions, release, { ...release, yanked: true });
          const heir = versions.findLast((other) => !other.yanked && !isPrerelease(other.version));
          const tags = Object.entries(row.distTags).flatMap(([tag, target]): [string, string][] => {
            if (target !== version) return [[tag, target]];
            return tag === "latest" && heir ? [[tag, heir.version]] : [];
          });
          const next = { ...row, versions, distTags: Object.fromEntries(tags) };
          return reply(next, saved(state, next));
        },
      ),
    ],
    offerTransfer: [
      authenticated(),
      scoped("admin"),
      covered(),
      packageExists(),
      ownsPackage(),
      refuse(
        "offerTransfer.namespaced",
        "A package in a namespace stays with its owner.",
        ({ reply }, _auth, { name }) => {
          return name.startsWith("@") && reply(problem("NOT_TRANSFERABLE"));
        },
      ),
      refuse("offerTransfer.recipient", "The recipient must be another owner.", ({ state, reply }, auth, { to }) => {
        const valid = to !== caller(state, auth) && state.owners.some(({ handle }) => handle === to);
        return !valid && reply(problem("INVALID_RECIPIENT"));
      }),
      refuse(
        "offerTransfer.pending",
        "A package has one open offer at a time.",
        ({ state, now, reply }, _auth, { name }) => {
          const pending = state.transfers.some((transfer) => transfer.name === name && isOpen(transfer, now));
          return pending && reply(problem("TRANSFER_PENDING"));
        },
      ),
      rule(
        "offerTransfer.offered",
        "The offer is open for seven days.",
        ({ state, now, fresh, reply }, auth, { name, to }) => {
          const transfer: Transfer = {
            id: fresh("transfer", { example: (serial) => serial }),
            name,
            from: caller(state, auth),
            to,
            status: "pending",
            expiresAt: stamp(now + OFFER_LIFE),
          };
          return reply(transfer, { ...state, transfers: [...state.transfers, transfer] });
        },
      ),
    ],
    answerTransfer: [
      authenticated(),
      scoped("admin"),
      refuse(
        "answerTransfer.unknown",
        "Only its recipient answers an offer.",
        ({ state, reply }, auth, { transferId }) => {
          const mine = state.transfers.some(({ id, to }) => id === transferId && to === caller(state, auth));
          return !mine && reply(problem("TRANSFER_NOT_FOUND"));
        },
      ),
      refuse(
        "answerTransfer.closed",
        "An offer is answered once, before it expires.",
        ({ state, now, reply }, _auth, { transferId }) => {
          return !isOpen(transferOf(state, transferId), now) && reply(problem("TRANSFER_CLOSED"));
        },
      ),
      rule(
        "answerTransfer.declined",
        "A declined offer closes, and the package stays.",
        ({ state, reply }, _auth, { transferId, accept }) => {
          const transfer = transferOf(state, transferId);
          const next: Transfer = { ...transfer, status: "declined" };
          return !accept && reply(next, { ...state, transfers: swap(state.transfers, transfer, next) });
        },
      ),
      refuse(
        "answerTransfer.quota",
        "The versions that are not yanked must fit the recipient's quota.",
        ({ state, now, reply }, _auth, { transferId }) => {
          const { name, to } = transferOf(state, transferId);
          return totalSize(available(named(state, name))) > room(state, to, now) && reply(problem("QUOTA_EXCEEDED"));
        },
      ),
      rule(
        "answerTransfer.accepted",
        "The package and its storage pass to the recipient.",
        ({ state, reply }, _auth, { transferId }) => {
          const transfer = transferOf(state, transferId);
          const next: Transfer = { ...transfer, status: "accepted" };
          const moved = saved(state, { ...named(state, transfer.name)!, owner: transfer.to });
          return reply(next, { ...moved, transfers: swap(state.transfers, transfer, next) });
        },
      ),
    ],
    getPackage: [
      refuse("getPackage.unknown", "The package must exist.", ({ state, reply }, name) => {
        return !named(state, name) && reply(problem("PACKAGE_NOT_FOUND"));
      }),
      rule("getPackage.shown", "Anyone sees a package, with its yanked versions too.", ({ state, reply }, name) => {
        return reply(named(state, name)!);
      }),
    ],
    listPackages: [
      rule(
        "listPackages.page",
        "Packages are listed in the byte order of their names, as if no yanked version existed.",
        ({ state, reply }, { owner, dependsOn, page = 1, perPage = 20 }) => {
          const found = state.packages
            .filter((row) => available(row).length > 0)
            .filter((row) => owner === undefined || row.owner === owner)
            .filter((row) => dependsOn === undefined || rangesOn(row, dependsOn).length > 0);
          const packages = found
            .slice((page - 1) * perPage, page * perPage)
            .map((row) => ({ name: row.name, owner: row.owner, latest: row.distTags.latest ?? null }));
          return reply({ packages, total: found.length, totalPages: Math.ceil(found.length / perPage) });
        },
      ),
    ],
  },
  invariants: {
    "no owner stores more than the quota": (_before, after) =>
      after.owners.every(({ handle, quotaBytes }) => stored(after, handle) <= quotaBytes),
    "no tag points at a yanked version": (_before, after) =>
      after.packages.every((row) => Object.values(row.distTags).every((version) => resolves(available(row), version))),
  },
});
