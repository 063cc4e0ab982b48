/** Which keys belong together, since some call had both: a union-find. */
export class Partitions {
  private readonly parents = new Map<unknown, unknown>();

  /** The key that stands for all those joined with this one. */
  rootOf(key: unknown): unknown {
    if (this.parents.size === 0) return key;
    let root = key;
    while (this.parents.has(root)) root = this.parents.get(root);
    if (root !== key) this.parents.set(key, root);
    return root;
  }

  /** Joins the keys, and gives the root of the first, which becomes that of all. */
  join(keys: readonly unknown[]): unknown {
    const root = this.rootOf(keys[0]);
    for (let i = 1; i < keys.length; i++) {
      const other = this.rootOf(keys[i]);
      if (other !== root) this.parents.set(other, root);
    }
    return root;
  }

  readonly areJoined = (a: unknown, b: unknown): boolean => this.rootOf(a) === this.rootOf(b);
}
