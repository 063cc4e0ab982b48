import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Implementation, Item, Problem } from "./generated/files/index.js";

type Inode = {
  item: Item;
  text: string;
  payer: string;
  up?: Inode;
  firstUp?: Inode;
  down: Set<Inode>;
  deleted?: number;
  acl: Map<string, { level: number; ends: number }>;
};
type Share = { inode: Inode; by: string; snapshot: string; used: number; allowed: number; ends: number };

const [VIEW, EDIT, OWN] = [1, 2, 3];
const LIMIT = 100;

class Refused extends Error {
  constructor(readonly status: Problem["status"]) {
    super(`status ${status}`);
  }
}
function demand(condition: unknown, status: Problem["status"]): asserts condition {
  if (!condition) throw new Refused(status);
}
/** Turns what a handler throws into its reply. */
const handler =
  <Args extends unknown[], Reply>(work: (...args: Args) => Reply | Promise<Reply>) =>
  async (...args: Args): Promise<Reply | Problem> => {
    try {
      return await work(...args);
    } catch (error) {
      if (error instanceof Refused) return { status: error.status };
      throw error;
    }
  };

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const inodes = new Map<string, Inode>();
    const drives = new Map<string, Set<Inode>>();
    const used = new Map<string, number>();
    const shares = new Map<string, Share>();
    const cursors = new Map<string, { folder: Inode; name: string; offset: number }>();

    const measure = (text: string): number => (has("size-in-characters") ? text.length : Buffer.byteLength(text));
    const room = (user: string): number => LIMIT - (used.get(user) ?? 0);
    const charge = (user: string, size: number): unknown => used.set(user, (used.get(user) ?? 0) + size);
    const live = (set: Set<Inode>): Inode[] => [...set].filter(({ deleted }) => deleted === undefined);
    const hidden = (inode?: Inode): boolean => inode !== undefined && (inode.deleted !== undefined || hidden(inode.up));
    const subtree = (inode: Inode): Inode[] => [inode, ...live(inode.down).flatMap(subtree)];
    const isFree = (set: Set<Inode>, name: string): boolean => live(set).every(({ item }) => item.name !== name);
    const drivesOf = (user: string): Set<Inode> => drives.get(user) ?? drives.set(user, new Set()).get(user)!;

    function level(user: string, inode: Inode): number {
      if (hidden(inode)) return 0;
      if (inode.item.owner === user) return OWN;
      let best = 0;
      const seen = new Set<Inode>();
      for (
        let at: Inode | undefined = inode;
        at && !seen.has(at);
        at = has("move-keeps-inherited") ? at.firstUp : at.up
      ) {
        seen.add(at);
        const entry = at.acl.get(user);
        if (entry && (has("grant-outlives-deadline") ? clock() <= entry.ends : clock() < entry.ends))
          best = Math.max(best, entry.level);
        if ((best > 0 && has("nearest-grant-wins")) || (at !== inode && has("inherits-one-level"))) break;
      }
      return best;
    }
    function open(user: string, id: string, wanted: number, kind?: Item["kind"]): Inode {
      const inode = inodes.get(id);
      demand(inode && !hidden(inode), 404);
      demand(level(user, inode) > 0 || has("stranger-gets-403"), 404);
      demand(level(user, inode) >= wanted, 403);
      demand(!kind || inode.item.kind === kind, 422);
      return inode;
    }
    function add(
      user: string,
      up: Inode | undefined,
      name: string,
      kind: Item["kind"],
      text = "",
    ): { status: 200; item: Item } {
      const item = {
        id: `n${inodes.size + 1}`,
        name,
        kind,
        owner: up?.item.owner ?? user,
        version: 1,
        size: measure(text),
      };
      const payer = has("uploader-is-charged") ? user : item.owner;
      const inode: Inode = { item, text, payer, up, firstUp: up, down: new Set(), acl: new Map() };
      inodes.set(item.id, inode);
      (up?.down ?? drivesOf(user)).add(inode);
      charge(payer, item.size);
      return { status: 200, item };
    }

    const store: Implementation = {
      createDrive: handler((user, name) => {
        demand(isFree(drivesOf(user), name), 409);
        return add(user, undefined, name, "folder");
      }),
      createFolder: handler(async (user, parent, name) => {
        const folder = open(user, parent, EDIT, "folder");
        demand(isFree(folder.down, name), 409);
        await roundTrip();
        return add(user, folder, name, "folder");
      }),
      upload: handler(async (user, parent, name, content) => {
        const folder = open(user, parent, EDIT, "folder");
        const spare = room(folder.item.owner) - measure(content);
        demand(has("exact-quota-refused") ? spare > 0 : spare >= 0, 507);
        demand(isFree(folder.down, name), 409);
        await roundTrip();
        return add(user, folder, name, "file", content);
      }),
      write: handler(async (user, id, content, ifMatch) => {
        const file = open(user, id, has("viewer-writes") ? VIEW : EDIT, "file");
        const { item } = file;
        demand(item.version === ifMatch, 412);
        const size = measure(content);
        demand(size - (has("rewrite-counts-both") ? 0 : item.size) <= room(item.owner), 507);
        await roundTrip();
        charge(file.payer, size - item.size);
        file.text = content;
        return { status: 200, item: Object.assign(item, { size, version: item.version + 1 }) };
      }),
      read: handler((user, id) => {
        const { text, item } = open(user, id, VIEW, "file");
        return { status: 200, content: text, version: item.version };
      }),
      list: handler((user, id, { pageToken, pageSize }) => {
        const folder = open(user, id, VIEW, "folder");
        const cursor = pageToken === undefined ? { folder, name: "", offset: 0 } : cursors.get(pageToken);
        demand(cursor && (cursor.folder === folder || has("cursor-for-any-folder")), 422);
        const all = live(folder.down)
          .map(({ item }) => item)
          .sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)));
        const from = has("cursor-is-offset") ? cursor.offset : all.filter(({ name }) => name <= cursor.name).length;
        const items = all.slice(from, from + pageSize);
        if (has("full-last-page-has-next") ? items.length < pageSize : from + pageSize >= all.length)
          return { status: 200, items };
        const next = `page${cursors.size}x`;
        cursors.set(next, { folder, name: items.at(-1)!.name, offset: from + pageSize });
        return { status: 200, items, next };
      }),
      move: handler((user, id, into) => {
        const inode = open(user, id, EDIT);
        const target = open(user, into, has("move-into-viewed-folder") ? VIEW : EDIT, "folder");
        demand(target.item.owner === inode.item.owner && !subtree(inode).includes(target), 422);
        demand(isFree(target.down, inode.item.name) || (has("move-ignores-name") && target !== inode.up), 409);
        (inode.up?.down ?? drivesOf(inode.item.owner)).delete(inode);
        target.down.add(inode);
        inode.up = target;
        return { status: 204 };
      }),
      share: handler((user, id, { grantee, role, ttlSeconds }) => {
        const { acl } = open(user, id, OWN);
        demand(grantee !== user, 422);
        const lasting = (has("reshare-keeps-deadline") && acl.get(grantee)?.ends) || Infinity;
        acl.set(grantee, {
          level: role === "editor" ? EDIT : VIEW,
          ends: ttlSeconds ? clock() + 1000 * ttlSeconds : lasting,
        });
        return { status: 204 };
      }),
      unshare: handler((user, id, grantee) => {
        const inode = open(user, id, OWN);
        for (const { acl } of has("unshare-reaches-down") ? subtree(inode) : [inode]) acl.delete(grantee);
        return { status: 204 };
      }),
      createLink: handler((by, id, allowed, ttlSeconds) => {
        const inode = open(by, id, EDIT, "file");
        const token = `lnk${shares.size}x`;
        shares.set(token, { inode, by, allowed, snapshot: inode.text, used: 0, ends: clock() + 1000 * ttlSeconds });
        return { status: 200, token };
      }),
      download: handler(async (token) => {
        const share = shares.get(token);
        demand(share, 404);
        const { inode } = share;
        demand(
          clock() < share.ends &&
            (has("one-download-too-many") ? share.used <= share.allowed : share.used < share.allowed),
          410,
        );
        if (hidden(inode) && has("refused-download-spends-use")) share.used++;
        demand(has("link-outlives-grant") ? !hidden(inode) : level(share.by, inode) >= EDIT, 404);
        await roundTrip();
        share.used++;
        return {
          status: 200,
          content: has("link-serves-old-content") ? share.snapshot : inode.text,
          version: inode.item.version,
        };
      }),
      trash: handler((user, id) => {
        const inode = open(user, id, EDIT);
        for (const { payer, item } of has("trash-frees-one-level") ? [inode, ...live(inode.down)] : subtree(inode))
          charge(payer, -item.size);
        inode.deleted = clock();
        return { status: 204 };
      }),
      restore: handler((user, id) => {
        const inode = inodes.get(id);
        demand(inode?.deleted !== undefined && inode.item.owner === user, 404);
        const days = (clock() - inode.deleted) / 86_400_000;
        demand(has("restore-at-deadline") ? days <= 30 : days < 30, 410);
        demand(
          !hidden(inode.up) &&
            (isFree(inode.up?.down ?? drivesOf(user), inode.item.name) || has("restore-ignores-name")),
          409,
        );
        demand(
          subtree(inode).reduce((left, { item }) => left - item.size, room(user)) >= 0 || has("restore-ignores-quota"),
          507,
        );
        inode.deleted = undefined;
        if (has("restore-revives-children")) for (const child of inode.down) child.deleted = undefined;
        for (const { payer, item } of subtree(inode)) charge(payer, item.size);
        return { status: 204 };
      }),
      usage: (user) => used.get(user) ?? 0,
    };
    return withLock(store, {
      write: has("write-unlocked"),
      upload: has("upload-locks-name") && ((_user, _parent, name) => name),
      download: has("download-unlocked"),
      createFolder: has("folder-unlocked"),
    });
  };
