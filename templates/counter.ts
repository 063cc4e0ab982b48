// An implementation to start from. Break it, and see what `assay certify` says.
import type { Factory } from "assay-contracts";
import type { Implementation, Lease } from "../generated/counter/index.js";

// Assay calls this afresh for each case. Take the time from `clock`, which only a case moves.
const create: Factory<Implementation> = ({ clock }) => {
  let count = 0;
  let issued = 0;
  let lease: Lease | undefined;

  return {
    acquire(duration) {
      if (lease && clock() < lease.expiresAt) return null;
      lease = { token: `lease-${++issued}`, expiresAt: clock() + duration };
      return { ...lease };
    },
    add(token, amount) {
      if (token !== lease?.token || clock() >= lease.expiresAt) return "no-lease";
      count += amount;
      return "added";
    },
    read: () => count,
  };
};

export default create;
