import { createHash } from "node:crypto";
import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type {
  Implementation,
  Package,
  Problem,
  Scope,
  Scopes,
  Token,
  Transfer,
  Upload,
} from "./generated/packages/index.js";

type Owner = {
  handle: string;
  quota: number;
  used: number;
  root: string;
  keys: Map<string, Key>;
  uploads: Map<string, Staged>;
};
type Key = {
  id: string;
  owner: Owner;
  scopes: Scopes;
  glob: string;
  until: number;
  revoked: boolean;
  children: Key[];
};
type Staged = { id: string; size: number; bytes: Buffer; until: number };
type Artifact = {
  version: string;
  size: number;
  checksum: string;
  needs: Map<string, string>;
  publisher: Owner;
  time: number;
  notice: string | null;
  yanked: boolean;
};
type Project = {
  name: string;
  owner: Owner;
  created: number;
  artifacts: Map<string, Artifact>;
  tags: Map<string, string>;
};
type Handover = { id: number; project: Project; from: Owner; to: Owner; status: Transfer["status"]; until: number };

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;

class Refused extends Error {
  readonly code: Problem["code"];
  constructor(code: Problem["code"]) {
    super(code);
    this.code = code;
  }
}
function fail(code: Problem["code"]): never {
  throw new Refused(code);
}
/** Turns a refusal thrown anywhere in a handler into its reply. */
async function serve<Reply>(work: () => Reply | Promise<Reply>): Promise<Reply | Problem> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refused) return { code: error.code };
    throw error;
  }
}

const iso = (ms: number): string => new Date(ms).toISOString();
const sha256 = (data: Buffer | string): string => createHash("sha256").update(data).digest("hex");
// No character of a pattern but the star is special in a regular expression.
const globMatches = (glob: string, text: string): boolean => new RegExp(`^${glob.replace("*", ".*")}$`).test(text);
const slug = (name: string): string => name.replace(/-/g, "_");
const stable = (version: string): boolean => /^[\d.]+$/.test(version);
/** Text that sorts as the version does. */
const sortKey = (version: string): string =>
  version.replace(/\d+/g, (digits) => digits.padStart(5, "0")) + (stable(version) ? "~" : "");
const inOrder = (project: Project): Artifact[] =>
  [...project.artifacts.values()].sort((a, b) => (sortKey(a.version) < sortKey(b.version) ? -1 : 1));
const installable = (project: Project): Artifact[] => inOrder(project).filter((artifact) => !artifact.yanked);

/** The lowest version above a caret or tilde range. */
function ceiling(range: string): string {
  const [major = 0, minor = 0, patch = 0] = range.slice(1).split(".").map(Number);
  if (range.startsWith("^") && major > 0) return `${major + 1}.0.0`;
  if (range.startsWith("~") || minor > 0) return `${major}.${minor + 1}.0`;
  return `0.0.${patch + 1}`;
}

const showUpload = ({ id, size, bytes, until }: Staged): Upload => ({
  id,
  size,
  received: bytes.length,
  checksum: `sha256:${sha256(bytes)}`,
  expiresAt: iso(until),
});
const showPackage = (project: Project): Package => ({
  name: project.name,
  owner: project.owner.handle,
  distTags: Object.fromEntries(project.tags),
  versions: inOrder(project).map((artifact) => ({
    version: artifact.version,
    size: artifact.size,
    checksum: artifact.checksum,
    dependencies: Object.fromEntries(artifact.needs),
    publishedBy: artifact.publisher.handle,
    publishedAt: iso(artifact.time),
    deprecated: artifact.notice,
    yanked: artifact.yanked,
  })),
});
const showTransfer = ({ id, project, from, to, status, until }: Handover): Transfer => ({
  id,
  name: project.name,
  from: from.handle,
  to: to.handle,
  status,
  expiresAt: iso(until),
});

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const owners = new Map<string, Owner>();
    const keys = new Map<string, Key>();
    const projects = new Map<string, Project>();
    const slugs = new Set<string>();
    const handovers = new Map<number, Handover>();
    let serial = 0;

    // Looks random, and repeats from run to run.
    const noise = (): string => sha256(`packages ${++serial}`);
    const newUuid = (): string => noise().replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-a$4-$5");

    function issue(owner: Owner, scopes: Scopes, glob: string, until: number, parent?: Key): Token {
      const key: Key = { id: newUuid(), owner, scopes, glob, until, revoked: false, children: [] };
      const secret = `pkg_${noise().slice(0, 36)}`;
      keys.set(secret, key);
      owner.keys.set(key.id, key);
      parent?.children.push(key);
      return { id: key.id, secret, scopes, packages: glob, expiresAt: until === Infinity ? null : iso(until) };
    }
    const usable = (key: Key): boolean =>
      !key.revoked && (has("token-live-at-expiry") ? clock() <= key.until : clock() < key.until);
    function revoke(key: Key, depth: number): number {
      let count = usable(key) ? 1 : 0;
      key.revoked = true;
      if (has("revoke-spares-grandchildren") && depth > 0) return count;
      for (const child of key.children) count += revoke(child, depth + 1);
      return count;
    }
    function signIn(secret: string, scope?: Scope): Key {
      const key = keys.get(secret);
      if (!key || !usable(key)) fail("UNAUTHENTICATED");
      if (scope && !key.scopes.includes(scope)) fail("MISSING_SCOPE");
      return key;
    }
    function ownProject(secret: string, scope: Scope, name: string): Project {
      const key = signIn(secret, scope);
      if (!globMatches(key.glob, name)) fail("PACKAGE_NOT_COVERED");
      const project = projects.get(name) ?? fail("PACKAGE_NOT_FOUND");
      if (project.owner !== key.owner) fail("NOT_OWNER");
      return project;
    }
    function liveArtifact(project: Project, version: string): Artifact {
      const artifact = project.artifacts.get(version) ?? fail("VERSION_NOT_FOUND");
      if (artifact.yanked) fail("VERSION_YANKED");
      return artifact;
    }
    function openUpload(owner: Owner, id: string): Staged {
      const upload = owner.uploads.get(id) ?? fail("UPLOAD_NOT_FOUND");
      if (upload.until <= clock()) fail("UPLOAD_EXPIRED");
      return upload;
    }
    function reserved(owner: Owner): number {
      let bytes = 0;
      for (const upload of owner.uploads.values()) {
        if (upload.until > clock() || (has("expired-upload-stays-reserved") && upload.bytes.length > 0))
          bytes += upload.size;
      }
      return bytes;
    }
    function inRange(range: string, { version }: Artifact): boolean {
      if (/^\d/.test(range)) return range === version;
      if (!stable(version)) return false;
      if (range === "*") return true;
      const [low, key, high] = [sortKey(range.slice(1)), sortKey(version), sortKey(ceiling(range))];
      return low <= key && (has("range-includes-ceiling") ? key <= high : key < high);
    }
    function isNeeded(project: Project, artifact: Artifact): boolean {
      const others = installable(project).filter((other) => other !== artifact);
      for (const user of projects.values()) {
        for (const { needs } of has("yanked-dependent-blocks") ? inOrder(user) : installable(user)) {
          const range = needs.get(project.name);
          if (range && inRange(range, artifact) && !others.some((other) => inRange(range, other))) return true;
        }
      }
      return false;
    }
    const waiting = (): Handover[] =>
      [...handovers.values()].filter(({ status, until }) => status === "pending" && until > clock());

    const registry: Implementation = {
      createOwner: ({ handle: name, quotaBytes }) =>
        serve(() => {
          if (owners.has(name)) fail("HANDLE_TAKEN");
          const owner: Owner = {
            handle: name,
            quota: quotaBytes,
            used: 0,
            root: "",
            keys: new Map(),
            uploads: new Map(),
          };
          const rootToken = issue(owner, ["publish", "maintain", "yank", "admin"], "*", Infinity);
          owner.root = rootToken.id;
          owners.set(name, owner);
          return { handle: name, rootToken };
        }),

      createToken: (auth, { scopes, packages, expiresInDays }) =>
        serve(() => {
          const parent = signIn(auth, "admin");
          const glob = packages ?? "*";
          if (scopes.some((scope) => !parent.scopes.includes(scope))) fail("TOKEN_TOO_BROAD");
          if (!globMatches(parent.glob, glob)) fail("TOKEN_TOO_BROAD");
          const { owner } = parent;
          let counted = [...owner.keys.values()].filter(usable);
          if (has("sixth-token-allowed")) counted = counted.filter((key) => key.id !== owner.root);
          if (counted.length >= 5) fail("TOO_MANY_TOKENS");
          return issue(owner, scopes, glob, Math.min(parent.until, clock() + expiresInDays * DAY_MS), parent);
        }),

      revokeToken: (auth, tokenId) =>
        serve(() => {
          const { owner } = signIn(auth, "admin");
          const key = owner.keys.get(tokenId);
          if (!key || !usable(key)) fail("TOKEN_NOT_FOUND");
          if (key.id === owner.root && !has("root-token-revocable")) fail("ROOT_TOKEN");
          return { revoked: revoke(key, 0) };
        }),

      getAccount: (auth) =>
        serve(() => {
          const { owner } = signIn(auth);
          return {
            handle: owner.handle,
            quotaBytes: owner.quota,
            storedBytes: owner.used,
            reservedBytes: reserved(owner),
            incomingTransfers: waiting()
              .filter(({ to }) => to === owner)
              .map(showTransfer),
          };
        }),

      startUpload: (auth, { size }) =>
        serve(async () => {
          const { owner } = signIn(auth, has("upload-needs-no-scope") ? undefined : "publish");
          const now = clock();
          if ([...owner.uploads.values()].filter(({ until }) => until > now).length >= 3) fail("TOO_MANY_UPLOADS");
          const needed = owner.used + reserved(owner) + size;
          if (has("exact-quota-refused") ? needed >= owner.quota : needed > owner.quota) fail("QUOTA_EXCEEDED");
          await roundTrip();
          const upload = { id: newUuid(), size, bytes: Buffer.alloc(0), until: now + HOUR_MS };
          owner.uploads.set(upload.id, upload);
          return showUpload(upload);
        }),

      uploadChunk: (auth, { uploadId, offset, data }) =>
        serve(() => {
          const upload = openUpload(signIn(auth, "publish").owner, uploadId);
          const chunk = Buffer.from(data, "base64");
          const end = offset + chunk.length;
          if (offset < upload.bytes.length) {
            if (end > upload.bytes.length) fail("OFFSET_MISMATCH");
            const same = has("resent-chunk-not-compared") || chunk.equals(upload.bytes.subarray(offset, end));
            return same ? showUpload(upload) : fail("OFFSET_MISMATCH");
          }
          if (offset > upload.bytes.length && !has("chunk-after-gap-appended")) fail("OFFSET_MISMATCH");
          const lastByte = end - 1;
          if (has("chunk-one-byte-over") ? lastByte > upload.size : lastByte >= upload.size) fail("SIZE_EXCEEDED");
          upload.bytes = Buffer.concat([upload.bytes, chunk]);
          upload.until = clock() + HOUR_MS;
          return showUpload(upload);
        }),

      publish: (auth, { name, version, uploadId, checksum, dependencies, tag }) =>
        serve(async () => {
          const { owner, glob } = signIn(auth, "publish");
          const time = clock();
          const existing = projects.get(name);
          if ((existing || !has("pattern-skips-new-package")) && !globMatches(glob, name)) fail("PACKAGE_NOT_COVERED");
          if (existing) {
            if (existing.owner !== owner) fail("NOT_OWNER");
            const taken = existing.artifacts.get(version);
            if (taken && !(taken.yanked && has("yanked-version-reusable"))) fail("VERSION_EXISTS");
          } else {
            const namespace = /^@(.+)\//.exec(name)?.[1];
            if (namespace && namespace !== owner.handle) fail("FOREIGN_NAMESPACE");
            if (slugs.has(slug(name))) fail("NAME_TOO_SIMILAR");
          }
          if (tag === "latest" && !stable(version)) fail("PRERELEASE_AS_LATEST");

          const { size, bytes } = openUpload(owner, uploadId);
          if (bytes.length !== size) fail("UPLOAD_INCOMPLETE");
          if (checksum.slice("sha256:".length) !== sha256(bytes)) fail("CHECKSUM_MISMATCH");
          if (has("refused-publish-drops-upload")) owner.uploads.delete(uploadId);
          const needs = new Map(Object.entries(dependencies ?? {}));
          for (const [other, range] of needs) {
            const target = projects.get(other);
            if (!target || other === name) fail("UNRESOLVED_DEPENDENCY");
            const choices = has("yanked-meets-dependency") ? inOrder(target) : installable(target);
            if (!choices.some((artifact) => inRange(range, artifact))) fail("UNRESOLVED_DEPENDENCY");
          }

          await roundTrip();
          const project: Project = projects.get(name) ?? {
            name,
            owner,
            created: time,
            artifacts: new Map(),
            tags: new Map(),
          };
          projects.set(name, project);
          slugs.add(slug(name));
          project.artifacts.set(version, {
            version,
            size,
            checksum,
            needs,
            publisher: owner,
            time,
            notice: null,
            yanked: false,
          });
          owner.uploads.delete(uploadId);
          owner.used += size;
          const latest = project.tags.get("latest");
          if (tag) project.tags.set(tag, version);
          else if (stable(version) && (!latest || sortKey(latest) < sortKey(version) || has("backport-takes-latest"))) {
            project.tags.set("latest", version);
          }
          return showPackage(project);
        }),

      setDistTag: (auth, { name, tag, version }) =>
        serve(() => {
          const project = ownProject(auth, "maintain", name);
          if (version === null) {
            if (tag === "latest") fail("LATEST_REQUIRED");
            project.tags.delete(tag);
          } else {
            liveArtifact(project, version);
            if (tag === "latest" && !stable(version)) fail("PRERELEASE_AS_LATEST");
            project.tags.set(tag, version);
          }
          return showPackage(project);
        }),

      deprecate: (auth, { name, range, message }) =>
        serve(() => {
          const project = ownProject(auth, "maintain", name);
          const matches = installable(project).filter((artifact) => inRange(range, artifact));
          if (matches.length === 0) fail("VERSION_NOT_FOUND");
          for (const artifact of matches) artifact.notice = message === "" ? null : message;
          return showPackage(project);
        }),

      yank: (auth, { name, version }) =>
        serve(async () => {
          const project = ownProject(auth, "yank", name);
          const artifact = liveArtifact(project, version);
          const age = clock() - (has("yank-window-from-first-version") ? project.created : artifact.time);
          if (has("yank-at-window-end") ? age > 3 * DAY_MS : age >= 3 * DAY_MS) fail("YANK_WINDOW_CLOSED");
          if (isNeeded(project, artifact)) fail("HAS_DEPENDENTS");

          await roundTrip();
          artifact.yanked = true;
          (has("yank-refunds-publisher") ? artifact.publisher : project.owner).used -= artifact.size;
          const wasLatest = project.tags.get("latest") === version;
          for (const [tag, target] of project.tags) {
            if (target === version && (tag === "latest" || !has("yank-keeps-other-tags"))) project.tags.delete(tag);
          }
          if (wasLatest) {
            const best = installable(project)
              .filter((other) => stable(other.version) || has("latest-falls-to-prerelease"))
              .pop();
            if (best) project.tags.set("latest", best.version);
          }
          return showPackage(project);
        }),

      offerTransfer: (auth, { name, to }) =>
        serve(() => {
          const project = ownProject(auth, "admin", name);
          if (name.includes("/")) fail("NOT_TRANSFERABLE");
          const recipient = owners.get(to);
          if (!recipient || recipient === project.owner) fail("INVALID_RECIPIENT");
          if (waiting().some((other) => other.project === project)) fail("TRANSFER_PENDING");
          const handover: Handover = {
            id: handovers.size + 1,
            project,
            from: project.owner,
            to: recipient,
            status: "pending",
            until: clock() + 7 * DAY_MS,
          };
          handovers.set(handover.id, handover);
          return showTransfer(handover);
        }),

      answerTransfer: (auth, { transferId, accept }) =>
        serve(async () => {
          const { owner } = signIn(auth, "admin");
          const handover = handovers.get(transferId);
          if (handover?.to !== owner) fail("TRANSFER_NOT_FOUND");
          const late = has("offer-open-at-expiry") ? clock() > handover.until : clock() >= handover.until;
          if (late || handover.status !== "pending") fail("TRANSFER_CLOSED");
          const { project } = handover;
          let bytes = 0;
          for (const artifact of project.artifacts.values()) {
            if (!artifact.yanked || has("transfer-counts-yanked-bytes")) bytes += artifact.size;
          }
          const committed = owner.used + (has("accept-ignores-uploads") ? 0 : reserved(owner));
          if (accept && committed + bytes > owner.quota) fail("QUOTA_EXCEEDED");

          await roundTrip();
          handover.status = accept ? "accepted" : "declined";
          if (accept) {
            handover.from.used -= bytes;
            owner.used += bytes;
            project.owner = owner;
          }
          return showTransfer(handover);
        }),

      getPackage: (name) => serve(() => showPackage(projects.get(name) ?? fail("PACKAGE_NOT_FOUND"))),

      async listPackages(query) {
        const perPage = query.perPage ?? 20;
        const rows = [];
        for (const name of [...projects.keys()].sort()) {
          const project = projects.get(name)!;
          if (query.owner && query.owner !== project.owner.handle) continue;
          if (!installable(project).some(({ needs }) => !query.dependsOn || needs.has(query.dependsOn))) continue;
          rows.push({ name, owner: project.owner.handle, latest: project.tags.get("latest") ?? null });
        }
        const total = rows.length;
        const lastIndex = has("full-last-page-adds-one") ? total : total - 1;
        const totalPages = total === 0 ? 0 : Math.floor(lastIndex / perPage) + 1;
        return { packages: rows.splice(((query.page ?? 1) - 1) * perPage, perPage), total, totalPages };
      },
    };
    return withLock(registry, {
      startUpload: has("start-upload-unlocked"),
      publish: has("publish-locks-upload") && ((_auth, { uploadId }) => uploadId),
      yank: has("yank-unlocked"),
      answerTransfer: has("answer-unlocked"),
    });
  };
