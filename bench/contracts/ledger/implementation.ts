import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Account, Entry, Hold, Implementation, Refusal, Transfer } from "./generated/ledger/index.js";

type Book = { info: Omit<Account, "available">; entries: Entry[]; holds: Hold[]; sent: Sent[] };
type Sent = { transfer: Transfer; time: number };

const DAY_MS = 86_400_000;
const no = (error: Refusal["error"]): Refusal => ({ error });

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const books = new Map<string, Book>();
    const transfers = new Map<string, Sent>();
    const keys = new Map<string, Sent>();
    const holds = new Map<string, Hold>();
    const latestEnd = new Map<string, number>();
    let serial = 0;

    const active = (hold: Hold): boolean => hold.status === "active" && hold.expiresAt > clock();
    function spendable(book: Book, ignoreHolds = false): number {
      let funds = book.info.balance + book.info.overdraft;
      if (ignoreHolds) return funds;
      for (const hold of book.holds.filter(active))
        funds -= has("partial-capture-still-held") ? hold.amount : hold.amount - hold.captured;
      return funds;
    }
    const view = (book: Book): Account => ({ ...book.info, available: spendable(book) });
    function credit(id: string, amount: number): void {
      const { info, entries } = books.get(id)!;
      info.balance += amount;
      entries.push({ seq: entries.length + 1, amount, balance: info.balance });
    }

    const ledger: Implementation = {
      openAccount(currency, overdraft) {
        const id = `acc_${++serial}`;
        books.set(id, {
          info: { id, currency, overdraft, status: "open", balance: 0 },
          entries: [],
          holds: [],
          sent: [],
        });
        return view(books.get(id)!);
      },
      deposit(id, amount) {
        const book = books.get(id);
        if (!book) return no("not_found");
        if (has("frozen-refuses-deposit") ? book.info.status !== "open" : book.info.status === "closed")
          return no("inactive");
        credit(id, amount);
        return view(book);
      },
      async transfer(key, from, to, amount) {
        const seen = keys.get(key);
        if (seen && clock() - seen.time < DAY_MS) {
          const first = seen.transfer;
          const same = first.from === from && first.amount === amount && (first.to === to || has("key-ignores-payee"));
          if (!same) return no("key_reused");
          if (!(first.reversed && has("replay-after-reversal"))) return first;
        }
        const [payer, payee] = [books.get(from), books.get(to)];
        if (!payer || !payee) return no("not_found");
        if ((payer === payee && !has("transfer-to-self")) || payer.info.currency !== payee.info.currency)
          return no("mismatch");
        if (payer.info.status !== "open" || payee.info.status === "closed") return no("inactive");
        const left = spendable(payer, has("transfer-ignores-holds")) - amount;
        if (has("exact-funds-refused") ? left <= 0 : left < 0) return no("insufficient");
        let allowance = 50_000;
        for (const { transfer, time } of payer.sent) {
          if (clock() - time < DAY_MS && (!transfer.reversed || has("reversal-keeps-limit")))
            allowance -= transfer.amount;
        }
        if (has("exact-limit-refused") ? amount >= allowance : amount > allowance) return no("limit");
        await roundTrip();
        const sent = { transfer: { id: `tr_${++serial}`, from, to, amount, reversed: false }, time: clock() };
        credit(from, -amount);
        credit(to, amount);
        payer.sent.push(sent);
        keys.set(key, sent);
        transfers.set(sent.transfer.id, sent);
        return sent.transfer;
      },
      async reverse(id) {
        const sent = transfers.get(id);
        if (!sent) return no("not_found");
        const { transfer, time } = sent;
        if (transfer.reversed) return no("ended");
        if (has("reverse-at-deadline") ? clock() - time > 3_600_000 : clock() - time >= 3_600_000)
          return no("too_late");
        const payee = books.get(transfer.to)!;
        if (payee.info.status !== "open") return no("inactive");
        if (books.get(transfer.from)!.info.status === "closed" && !has("reverse-into-closed")) return no("inactive");
        if (spendable(payee, has("reverse-ignores-holds")) < transfer.amount) return no("insufficient");
        await roundTrip();
        credit(transfer.to, -transfer.amount);
        credit(transfer.from, transfer.amount);
        transfer.reversed = true;
        return transfer;
      },
      placeHold(payer, payee, amount, ttlMs) {
        const [book, other] = [books.get(payer), books.get(payee)];
        if (!book || !other) return no("not_found");
        if (book === other || (book.info.currency !== other.info.currency && !has("hold-ignores-currency")))
          return no("mismatch");
        if (book.info.status !== "open" || other.info.status === "closed") return no("inactive");
        const open = book.holds.filter((hold) =>
          has("expired-holds-count") ? hold.status === "active" : active(hold),
        );
        if (has("fourth-hold") ? open.length > 3 : open.length >= 3) return no("limit");
        if (spendable(book) < amount) return no("insufficient");
        const hold: Hold = {
          id: `hold_${++serial}`,
          payer,
          payee,
          amount,
          captured: 0,
          status: "active",
          expiresAt: clock() + ttlMs,
        };
        book.holds.push(hold);
        holds.set(hold.id, hold);
        latestEnd.set(hold.id, clock() + 2 * DAY_MS);
        return hold;
      },
      async capture(id, amount, final) {
        const hold = holds.get(id);
        if (!hold) return no("not_found");
        if (has("capture-at-deadline") ? hold.status !== "active" || clock() > hold.expiresAt : !active(hold))
          return no("ended");
        if (has("frozen-blocks-capture") && books.get(hold.payer)!.info.status !== "open") return no("inactive");
        const rest = hold.amount - hold.captured;
        if (amount > (has("capture-forgets-earlier") ? hold.amount : rest)) return no("insufficient");
        await roundTrip();
        credit(hold.payer, -amount);
        credit(hold.payee, amount);
        hold.captured += amount;
        if (final || amount === (has("parts-leave-hold-active") ? hold.amount : rest)) hold.status = "captured";
        return hold;
      },
      release(id) {
        const hold = holds.get(id);
        if (!hold) return no("not_found");
        if (!active(hold)) return no("ended");
        hold.status = "released";
        if (has("release-returns-captured")) books.get(hold.payer)!.info.balance += hold.captured;
        return hold;
      },
      extendHold(id, byMs) {
        const hold = holds.get(id);
        if (!hold) return no("not_found");
        if (!active(hold)) return no("ended");
        if (hold.expiresAt + byMs > (has("extend-cap-from-now") ? clock() + 2 * DAY_MS : latestEnd.get(id)!))
          return no("limit");
        hold.expiresAt += byMs;
        return hold;
      },
      setFrozen(id, frozen) {
        const book = books.get(id);
        if (!book) return no("not_found");
        if (book.info.status === "closed") return no("inactive");
        book.info.status = frozen ? "frozen" : "open";
        return view(book);
      },
      async closeAccount(id) {
        const book = books.get(id);
        if (!book) return no("not_found");
        if (has("close-overdrawn") ? book.info.balance > 0 : book.info.balance !== 0) return no("in_use");
        const incoming = has("close-ignores-incoming-hold")
          ? []
          : [...holds.values()].filter((hold) => hold.payee === id);
        if (book.holds.some(active) || incoming.some(active)) return no("in_use");
        await roundTrip();
        book.info.status = "closed";
        return view(book);
      },
      getAccount: (id) => (books.has(id) ? view(books.get(id)!) : no("not_found")),
      getHold(id) {
        const hold = holds.get(id);
        if (!hold) return no("not_found");
        const canExpire = has("captured-shows-expired") ? hold.status !== "released" : hold.status === "active";
        return canExpire && hold.expiresAt <= clock() ? { ...hold, status: "expired" } : hold;
      },
      statement(id, after, limit) {
        const all = books.get(id)?.entries;
        if (!all) return no("not_found");
        const entries = all.slice(after, after + limit);
        const more = has("full-last-page-has-next") ? entries.length === limit : after + limit < all.length;
        return { entries, next: more ? entries.at(-1)!.seq : null };
      },
    };
    return withLock(ledger, {
      transfer: has("transfer-locks-key") && ((key) => key),
      capture: has("capture-unlocked"),
      reverse: has("reverse-unlocked"),
      closeAccount: has("close-unlocked"),
    });
  };
