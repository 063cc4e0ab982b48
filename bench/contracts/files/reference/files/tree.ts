import type { Item, Role } from "../../generated/files/index.js";

export type Node = {
  id: string;
  parent: string | null;
  name: string;
  owner: string;
  version: number;
  trashedAt: number | null;
  /** Null for a folder. */
  content: string | null;
  grants: { user: string; role: Role; until: number | null }[];
};
export type Link = { file: string; creator: string; usesLeft: number; until: number };
export type State = {
  nodes: Record<string, Node>;
  links: Record<string, Link>;
  cursors: Record<string, { folder: string; last: string }>;
};

export const RANK = { viewer: 1, editor: 2, owner: 3 };

export const own = <Value>(map: Record<string, Value>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);
export const bytes = (text: string | null) => new TextEncoder().encode(text ?? "").length;
export const save = (state: State, node: Node): State => ({ ...state, nodes: { ...state.nodes, [node.id]: node } });
export const shown = ({ id, name, owner, version, content }: Node): Item => ({
  id,
  name,
  owner,
  version,
  kind: content === null ? "folder" : "file",
  size: bytes(content),
});

/** The node and the folders above it. */
export const lineage = (state: State, id: string | null): Node[] =>
  id === null ? [] : [state.nodes[id]!, ...lineage(state, state.nodes[id]!.parent)];
export const children = (state: State, id: string | null) =>
  Object.values(state.nodes).filter((node) => node.parent === id && node.trashedAt === null);
export const isVisible = (state: State, id: string) =>
  own(state.nodes, id) !== undefined && lineage(state, id).every((node) => node.trashedAt === null);
export const isTaken = (state: State, parent: string | null, name: string, owner: string) =>
  children(state, parent).some((node) => node.name === name && node.owner === owner);
export const sizeOf = (state: State, node: Node): number =>
  children(state, node.id).reduce((sum, child) => sum + sizeOf(state, child), bytes(node.content));
export const usedBy = (state: State, user: string) =>
  children(state, null).reduce((sum, root) => sum + (root.owner === user ? sizeOf(state, root) : 0), 0);

/** The best that the user has on the node or above it; 0 for nothing, or for a node in the trash. */
export function rankOf(state: State, now: number, user: string, id: string): number {
  if (!isVisible(state, id)) return 0;
  if (state.nodes[id]!.owner === user) return RANK.owner;
  const grants = lineage(state, id).flatMap((node) => node.grants);
  return Math.max(
    0,
    ...grants
      .filter((grant) => grant.user === user && (grant.until === null || now < grant.until))
      .map(({ role }) => RANK[role]),
  );
}
