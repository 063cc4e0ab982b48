// File sharing. The caller comes first in each call, replies carry HTTP statuses, and access rules are shared.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Implementation, Problem } from "../../generated/files/index.js";
import {
  bytes,
  children,
  isTaken,
  isVisible,
  lineage,
  type Node,
  own,
  RANK,
  rankOf,
  save,
  shown,
  sizeOf,
  type State,
  usedBy,
} from "./tree.js";

const QUOTA = 100;
const TRASH_MS = 30 * 86_400_000;
const DONE = { status: 204 } as const;
const problem = (status: Problem["status"]): Problem => ({ status });

/** Refuses a caller who lacks the role on the node that the call names, or who names the wrong kind of node. */
const needs = <Args extends [string, string, ...unknown[]], Reply>(
  operation: string,
  role: keyof typeof RANK,
  kind?: "file" | "folder",
): Rule<State, Args, Reply | Problem> =>
  refuse(
    `${operation}.denied`,
    `It needs the ${role} of a ${kind ?? "node"}. A stranger is told of none.`,
    ({ state, now, reply }, ...[user, id]) => {
      const rank = rankOf(state, now, user, id);
      if (rank < RANK[role]) return reply(problem(rank === 0 ? 404 : 403));
      return kind && shown(state.nodes[id]!).kind !== kind && reply(problem(422));
    },
  );

const created = (id: string, parent: string | null, name: string, owner: string, content: string | null): Node => ({
  id,
  parent,
  name,
  owner,
  content,
  version: 1,
  trashedAt: null,
  grants: [],
});
const ownerOf = (state: State, id: string) => state.nodes[id]!.owner;
const item = (node: Node) => ({ status: 200, item: shown(node) }) as const;

export default defineReference<Implementation, State>({
  initial: { nodes: {}, links: {}, cursors: {} },
  operations: {
    createDrive: [
      refuse(
        "drive.taken",
        "A user's drives have different names.",
        ({ state, reply }, user, name) => isTaken(state, null, name, user) && reply(problem(409)),
      ),
      rule("drive.created", "A drive is a folder that its creator owns.", ({ state, fresh, reply }, user, name) => {
        const node = created(fresh("node"), null, name, user, null);
        return reply(item(node), save(state, node));
      }),
    ],
    createFolder: [
      needs("folder", "editor", "folder"),
      refuse(
        "folder.taken",
        "Names differ within a folder.",
        ({ state, reply }, _, parent, name) =>
          isTaken(state, parent, name, ownerOf(state, parent)) && reply(problem(409)),
      ),
      rule("folder.created", "It belongs to the drive's owner.", ({ state, fresh, reply }, _, parent, name) => {
        const node = created(fresh("node"), parent, name, ownerOf(state, parent), null);
        return reply(item(node), save(state, node));
      }),
    ],
    upload: [
      needs("upload", "editor", "folder"),
      [
        refuse(
          "upload.taken",
          "Names differ within a folder.",
          ({ state, reply }, _, parent, name) =>
            isTaken(state, parent, name, ownerOf(state, parent)) && reply(problem(409)),
        ),
        refuse(
          "upload.quota",
          "An owner has 100 bytes of UTF-8, the trash aside.",
          ({ state, reply }, _, parent, _name, content) =>
            usedBy(state, ownerOf(state, parent)) + bytes(content) > QUOTA && reply(problem(507)),
        ),
      ],
      rule(
        "upload.created",
        "The file belongs to the drive's owner.",
        ({ state, fresh, reply }, _, parent, name, content) => {
          const node = created(fresh("node"), parent, name, ownerOf(state, parent), content);
          return reply(item(node), save(state, node));
        },
      ),
    ],
    write: [
      needs("write", "editor", "file"),
      refuse(
        "write.stale",
        "The version must be the present one.",
        ({ state, reply }, _, file, _content, ifMatch) => state.nodes[file]!.version !== ifMatch && reply(problem(412)),
      ),
      rule(
        "write.written",
        "The content is replaced, and the version raised.",
        ({ state, reply }, _, file, content, ifMatch) => {
          const node = { ...state.nodes[file]!, content, version: ifMatch + 1 };
          return usedBy(save(state, node), node.owner) <= QUOTA && reply(item(node), save(state, node));
        },
      ),
      refuse("write.quota", "The new content must fit the owner's quota.", ({ reply }) => reply(problem(507))),
    ],
    read: [
      needs("read", "viewer", "file"),
      rule("read.content", "A viewer gets the latest content.", ({ state, reply }, _, file) =>
        reply({ status: 200, content: state.nodes[file]!.content!, version: state.nodes[file]!.version }),
      ),
    ],
    list: [
      needs("list", "viewer", "folder"),
      refuse(
        "list.bad-cursor",
        "A cursor must have been issued for this folder.",
        ({ state, reply }, _, folder, { pageToken }) =>
          pageToken !== undefined && own(state.cursors, pageToken)?.folder !== folder && reply(problem(422)),
      ),
      rule(
        "list.page",
        "A page goes on, by name, after the last name of the one before.",
        ({ state, fresh, reply }, _, folder, { pageToken, pageSize }) => {
          const last = pageToken === undefined ? "" : state.cursors[pageToken]!.last;
          const rest = children(state, folder)
            .filter(({ name }) => name > last)
            .sort((a, b) => (a.name < b.name ? -1 : 1));
          const items = rest.slice(0, pageSize).map(shown);
          if (rest.length <= pageSize) return reply({ status: 200, items });
          const next = fresh("cursor");
          return reply(
            { status: 200, items, next },
            { ...state, cursors: { ...state.cursors, [next]: { folder, last: items.at(-1)!.name } } },
          );
        },
      ),
    ],
    move: [
      needs("move", "editor"),
      refuse(
        "move.target-denied",
        "The caller must be an editor of the target too.",
        ({ state, now, reply }, user, _, into) => {
          const rank = rankOf(state, now, user, into);
          return rank < RANK.editor && reply(problem(rank === 0 ? 404 : 403));
        },
      ),
      refuse(
        "move.bad-target",
        "The target is a folder of the same owner, outside what moves.",
        ({ state, reply }, _, id, into) =>
          (state.nodes[into]!.content !== null ||
            ownerOf(state, into) !== ownerOf(state, id) ||
            lineage(state, into).some((node) => node.id === id)) &&
          reply(problem(422)),
      ),
      refuse(
        "move.taken",
        "The name must be free there.",
        ({ state, reply }, _, id, into) =>
          isTaken(state, into, state.nodes[id]!.name, ownerOf(state, id)) && reply(problem(409)),
      ),
      rule("move.moved", "It keeps its own grants, and inherits from its new place.", ({ state, reply }, _, id, into) =>
        reply(DONE, save(state, { ...state.nodes[id]!, parent: into })),
      ),
    ],
    share: [
      needs("share", "owner"),
      refuse(
        "share.self",
        "An owner needs no grant.",
        ({ reply }, user, _, { grantee }) => user === grantee && reply(problem(422)),
      ),
      rule(
        "share.granted",
        "The grant replaces that user's earlier one on this node.",
        ({ state, now, reply }, _, id, { grantee, role, ttlSeconds }) => {
          const node = state.nodes[id]!;
          const grant = { user: grantee, role, until: ttlSeconds === undefined ? null : now + ttlSeconds * 1000 };
          const grants = [...node.grants.filter(({ user }) => user !== grantee), grant].sort((a, b) =>
            a.user < b.user ? -1 : 1,
          );
          return reply(DONE, save(state, { ...node, grants }));
        },
      ),
    ],
    unshare: [
      needs("unshare", "owner"),
      rule(
        "unshare.revoked",
        "That user's grant on this node ends, and no other.",
        ({ state, reply }, _, id, grantee) => {
          const node = state.nodes[id]!;
          return reply(DONE, save(state, { ...node, grants: node.grants.filter(({ user }) => user !== grantee) }));
        },
      ),
    ],
    createLink: [
      needs("link", "editor", "file"),
      rule(
        "link.created",
        "A link has so many uses, for so long.",
        ({ state, now, fresh, reply }, creator, file, maxUses, ttlSeconds) => {
          const token = fresh("link");
          return reply(
            { status: 200, token },
            {
              ...state,
              links: { ...state.links, [token]: { file, creator, usesLeft: maxUses, until: now + ttlSeconds * 1000 } },
            },
          );
        },
      ),
    ],
    download: [
      refuse(
        "download.unknown",
        "A download needs a link.",
        ({ state, reply }, secret) => !own(state.links, secret) && reply(problem(404)),
      ),
      refuse(
        "download.spent",
        "The link must have time and uses left.",
        ({ state, now, reply }, secret) =>
          (now >= state.links[secret]!.until || state.links[secret]!.usesLeft === 0) && reply(problem(410)),
      ),
      refuse(
        "download.withdrawn",
        "Its creator must still be an editor of the file.",
        ({ state, now, reply }, secret) => {
          const { creator, file } = state.links[secret]!;
          return rankOf(state, now, creator, file) < RANK.editor && reply(problem(404));
        },
      ),
      rule("download.served", "The latest content is served, for one use.", ({ state, reply }, secret) => {
        const link = state.links[secret]!;
        const { content, version } = state.nodes[link.file]!;
        return reply(
          { status: 200, content: content!, version },
          { ...state, links: { ...state.links, [secret]: { ...link, usesLeft: link.usesLeft - 1 } } },
        );
      }),
    ],
    trash: [
      needs("trash", "editor"),
      rule("trash.trashed", "The node is hidden, with all below it.", ({ state, now, reply }, _, id) =>
        reply(DONE, save(state, { ...state.nodes[id]!, trashedAt: now })),
      ),
    ],
    restore: [
      refuse(
        "restore.unknown",
        "Only its owner restores a node, and only one that was itself trashed.",
        ({ state, reply }, user, id) => {
          const node = own(state.nodes, id);
          return (node?.owner !== user || node.trashedAt === null) && reply(problem(404));
        },
      ),
      refuse(
        "restore.late",
        "The trash keeps it for 30 days.",
        ({ state, now, reply }, _, id) => now >= state.nodes[id]!.trashedAt! + TRASH_MS && reply(problem(410)),
      ),
      refuse(
        "restore.no-place",
        "Its folder must be out of the trash, and its name free.",
        ({ state, reply }, user, id) => {
          const { parent, name } = state.nodes[id]!;
          return (
            ((parent !== null && !isVisible(state, parent)) || isTaken(state, parent, name, user)) &&
            reply(problem(409))
          );
        },
      ),
      refuse(
        "restore.quota",
        "All that comes back must fit the quota.",
        ({ state, reply }, user, id) =>
          usedBy(state, user) + sizeOf(state, state.nodes[id]!) > QUOTA && reply(problem(507)),
      ),
      rule(
        "restore.restored",
        "It comes back with its grants, but not what was trashed apart.",
        ({ state, reply }, _, id) => reply(DONE, save(state, { ...state.nodes[id]!, trashedAt: null })),
      ),
    ],
    usage: [
      rule("usage.bytes", "Usage is the size of the user's files outside the trash.", ({ state, reply }, user) =>
        reply(usedBy(state, user)),
      ),
    ],
  },
});
