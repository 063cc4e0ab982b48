import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type {
  Batch,
  Drug,
  Fill,
  Implementation,
  Order,
  Patient,
  Prescription,
  Refusal,
} from "./generated/pharmacy/index.js";

type Chart = {
  id: string;
  allergies: Set<Drug>;
  scripts: Script[];
  bags: Bag[];
  account: { cents: number; time: number }[];
};
type Script = {
  id: string;
  chart: Chart;
  order: Order;
  perDay: number;
  left: number;
  expiresAt: number;
  held: boolean;
  finished: boolean;
  stopped?: "cancelled" | "replaced";
  waiting?: Bag;
};
type Bag = { fill: Fill; script: Script; handedOverAt: number; blocksUntil: number };

const DAY_MS = 86_400_000;
const FORMULARY: Record<Drug, { cents: number; opioidMg?: number; clashesWith?: Drug }> = {
  amoxicillin: { cents: 40 },
  ibuprofen: { cents: 10, clashesWith: "warfarin" },
  warfarin: { cents: 25, clashesWith: "ibuprofen" },
  morphine: { cents: 60, opioidMg: 10 },
  oxycodone: { cents: 90, opioidMg: 15 },
};
const no = (error: Refusal["error"]): Refusal => ({ error });
const listPrice = ({ fill, script }: Bag): number => fill.tablets * FORMULARY[script.order.drug].cents;
function byExpiry(a: Batch, b: Batch): number {
  if (a.expiresAt !== b.expiresAt) return a.expiresAt - b.expiresAt;
  return a.code > b.code ? 1 : -1;
}

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const charts = new Map<string, Chart>();
    const scripts = new Map<string, Script>();
    const shelf = new Map<string, Batch>();
    const bags = new Map<string, Bag>();
    let serial = 0;

    function unbag({ fill, script }: Bag, status: "lapsed" | "void"): void {
      fill.status = status;
      script.waiting = undefined;
      if (status === "void" || !has("lapse-keeps-allowance")) script.left += fill.tablets;
      for (const { batch, tablets } of fill.picks)
        shelf.get(has("restock-into-first-batch") ? fill.picks[0]!.batch : batch)!.onShelf += tablets;
    }
    /** Every call that reads a fill or the shelf does this first. */
    function sweep(): void {
      for (const bag of bags.values()) {
        const overdueBy = clock() - bag.fill.collectBy;
        if (bag.fill.status === "ready" && (has("collect-at-deadline") ? overdueBy > 0 : overdueBy >= 0))
          unbag(bag, "lapsed");
      }
    }
    function find<Row>(table: Map<string, Row>, key: string): Row | undefined {
      sweep();
      return table.get(key);
    }
    const current = (script: Script): boolean => !script.stopped && !script.finished && script.expiresAt > clock();
    function stop(script: Script, keepBag = false): void {
      script.stopped = "cancelled";
      if (script.waiting && !keepBag) unbag(script.waiting, "void");
    }
    const alongside = (chart: Chart, apartFrom?: Script): Script[] =>
      chart.scripts.filter((each) => each !== apartFrom && current(each) && !(each.held && has("held-skips-checks")));
    function opioidMg(drug: Drug, perDay: number, rest: Script[]): number {
      let mg = perDay * (FORMULARY[drug].opioidMg ?? 0);
      if (mg > 0) for (const each of rest) mg += each.perDay * (FORMULARY[each.order.drug].opioidMg ?? 0);
      return mg;
    }
    function screen(chart: Chart, { drug, perDay, overrideReason }: Order, replacing?: Script): Refusal | undefined {
      if (chart.allergies.has(drug) && !(replacing && has("renew-skips-allergy"))) return no("allergy");
      const rest = alongside(chart, replacing);
      const taking = new Set<Drug | undefined>(rest.map((each) => each.order.drug));
      if (taking.has(drug)) return no("duplicate");
      const unchecked = drug === "warfarin" && has("interaction-one-way");
      if (taking.has(FORMULARY[drug].clashesWith) && !overrideReason && !unchecked) return no("interaction");
      const mg = opioidMg(drug, perDay, rest);
      return (has("exact-dose-refused") ? mg >= 90 : mg > 90) ? no("dose") : undefined;
    }
    function write(chart: Chart, order: Order): Script {
      const script: Script = {
        id: `rx_${++serial}`,
        chart,
        order,
        perDay: order.perDay,
        left: order.quantity + order.quantity * order.refills,
        expiresAt: clock() + order.validDays * DAY_MS,
        held: false,
        finished: false,
      };
      chart.scripts.push(script);
      scripts.set(script.id, script);
      return script;
    }
    const batchesOf = (drug: Drug): Batch[] => [...shelf.values()].filter((each) => each.drug === drug);
    const fit = (batch: Batch): boolean =>
      !batch.recalled && (has("batch-used-at-expiry") ? batch.expiresAt >= clock() : batch.expiresAt > clock());
    const count = (batches: Batch[]): number => batches.reduce((total, each) => total + each.onShelf, 0);
    function spent(chart: Chart): number {
      const since = clock() - 30 * DAY_MS;
      let total = 0;
      for (const { cents, time } of chart.account)
        if (has("charge-at-thirty-days") ? time >= since : time > since) total += cents;
      return total;
    }
    const patientView = (chart: Chart): Patient => ({
      id: chart.id,
      allergies: [...chart.allergies].sort(),
      charged: spent(chart),
    });
    function scriptView(script: Script): Prescription {
      const { id, order, perDay, left, expiresAt } = script;
      let status: Prescription["status"] = script.held ? "held" : "active";
      if (!current(script)) status = script.stopped ?? (script.finished ? "finished" : "expired");
      return {
        id,
        patient: order.patient,
        drug: order.drug,
        quantity: order.quantity,
        perDay,
        remaining: left,
        expiresAt,
        status,
      };
    }

    const pharmacy: Implementation = {
      admitPatient(allergies) {
        const chart: Chart = {
          id: `pt_${++serial}`,
          allergies: new Set(allergies),
          scripts: [],
          bags: [],
          account: [],
        };
        charts.set(chart.id, chart);
        return patientView(chart);
      },
      recordAllergy(id, drug) {
        const chart = find(charts, id);
        if (!chart) return no("not_found");
        if (chart.allergies.has(drug)) return no("exists");
        chart.allergies.add(drug);
        for (const script of chart.scripts)
          if (script.order.drug === drug && current(script)) stop(script, has("allergy-leaves-fill"));
        return patientView(chart);
      },
      async prescribe(order) {
        const chart = find(charts, order.patient);
        if (!chart) return no("not_found");
        const restricted = has("oxycodone-refills") ? order.drug === "morphine" : FORMULARY[order.drug].opioidMg;
        if (restricted && order.refills >= 2) return no("controlled");
        const refusal = screen(chart, order);
        if (refusal) return refusal;
        await roundTrip();
        return scriptView(write(chart, order));
      },
      changeDose(id, perDay) {
        const script = find(scripts, id);
        if (!script) return no("not_found");
        if (!current(script)) return no("wrong_status");
        const rest = has("dose-change-ignores-others") ? [] : alongside(script.chart, script);
        if (opioidMg(script.order.drug, perDay, rest) > 90) return no("dose");
        script.perDay = perDay;
        return scriptView(script);
      },
      setHold(id, held) {
        const script = find(scripts, id);
        if (!script) return no("not_found");
        if (!current(script)) return no("wrong_status");
        script.held = held;
        return scriptView(script);
      },
      cancelPrescription(id) {
        const script = find(scripts, id);
        if (!script) return no("not_found");
        if (!current(script)) return no("wrong_status");
        stop(script);
        return scriptView(script);
      },
      renew(id) {
        const old = find(scripts, id);
        if (!old) return no("not_found");
        if (old.stopped || old.held) return no("wrong_status");
        if (old.waiting) return no("waiting");
        const msLeft = old.expiresAt - clock();
        if (!old.finished && (has("renew-at-seven-days") ? msLeft >= 7 * DAY_MS : msLeft > 7 * DAY_MS))
          return no("too_soon");
        if (msLeft <= -30 * DAY_MS) return no("too_late");
        const order = { ...old.order, perDay: old.perDay };
        const refusal = screen(old.chart, order, old);
        if (refusal) return refusal;
        old.stopped = "replaced";
        return scriptView(write(old.chart, order));
      },
      receiveBatch({ code, drug, tablets, expiresAt }) {
        const known = shelf.get(code);
        if (known && (known.drug === drug || !has("code-reused-for-other-drug"))) return no("exists");
        if (expiresAt <= clock()) return no("too_late");
        shelf.set(code, { code, drug, onShelf: tablets, expiresAt, recalled: false });
        return shelf.get(code)!;
      },
      writeOff(code, tablets) {
        const batch = find(shelf, code);
        if (!batch) return no("not_found");
        let most = batch.onShelf;
        if (has("write-off-takes-bagged")) {
          for (const { fill } of bags.values())
            if (fill.status === "ready") most += fill.picks.find((each) => each.batch === code)?.tablets ?? 0;
        }
        if (tablets > most) return no("too_many");
        batch.onShelf -= tablets;
        return batch;
      },
      async recallBatch(code) {
        const batch = find(shelf, code);
        if (!batch) return no("not_found");
        if (batch.recalled) return no("wrong_status");
        const [toVoid, notify]: [Bag[], string[]] = [[], []];
        for (const bag of bags.values()) {
          const picks = has("recall-sees-first-pick") ? bag.fill.picks.slice(0, 1) : bag.fill.picks;
          if (picks.every((each) => each.batch !== code)) continue;
          if (bag.fill.status === "ready") toVoid.push(bag);
          if (bag.fill.status === "collected") notify.push(bag.fill.id);
        }
        await roundTrip();
        batch.recalled = true;
        for (const bag of toVoid) unbag(bag, "void");
        return { voided: toVoid.map((bag) => bag.fill.id), notify };
      },
      async prepareFill(id, tablets) {
        const script = find(scripts, id);
        if (!script) return no("not_found");
        if (!current(script)) return no("wrong_status");
        if (script.held) return no("on_hold");
        if (script.waiting) return no("waiting");
        const { drug, quantity } = script.order;
        if (tablets > Math.min(quantity, script.left)) return no("too_many");
        for (const bag of script.chart.bags) {
          if (has("wait-per-prescription") ? bag.script !== script : bag.script.order.drug !== drug) continue;
          if (has("refill-on-time-refused") ? bag.blocksUntil >= clock() : bag.blocksUntil > clock())
            return no("too_soon");
        }
        const sources = batchesOf(drug).filter(fit);
        if (!has("picks-oldest-delivery")) sources.sort(byExpiry);
        if (has("last-tablets-refused") ? count(sources) <= tablets : count(sources) < tablets)
          return no("out_of_stock");
        const picks: Fill["picks"] = [];
        let [short, collectBy] = [tablets, Math.min(script.expiresAt, clock() + 3 * DAY_MS)];
        for (const { code, onShelf, expiresAt } of sources) {
          if (short === 0 || onShelf <= 0) continue;
          picks.push({ batch: code, tablets: Math.min(short, onShelf) });
          short = Math.max(0, short - onShelf);
          collectBy = Math.min(collectBy, expiresAt);
        }
        await roundTrip();
        for (const each of picks) shelf.get(each.batch)!.onShelf -= each.tablets;
        const fill: Fill = {
          id: `fill_${++serial}`,
          number: bags.size + 1,
          prescription: id,
          tablets,
          picks,
          status: "ready",
          collectBy,
          charge: 0,
          nextFillAt: null,
        };
        script.left -= tablets;
        script.waiting = { fill, script, handedOverAt: 0, blocksUntil: -Infinity };
        script.chart.bags.unshift(script.waiting);
        bags.set(fill.id, script.waiting);
        return fill;
      },
      async collect(id) {
        const bag = find(bags, id);
        if (!bag) return no("not_found");
        const { fill, script } = bag;
        if (fill.status !== "ready") return no("wrong_status");
        if (script.held) return no("on_hold");
        const cents = Math.max(0, Math.min(2000 - spent(script.chart), listPrice(bag)));
        await roundTrip();
        const perDay = has("supply-from-first-dose") ? script.order.perDay : script.perDay;
        const days = Math.trunc((has("whole-days-get-one-more") ? fill.tablets : fill.tablets - 1) / perDay) + 1;
        const hoursPerDay = FORMULARY[script.order.drug].opioidMg ? 24 : 18;
        bag.handedOverAt = clock();
        bag.blocksUntil = clock() + days * hoursPerDay * 3_600_000;
        script.chart.account.push({ cents, time: clock() });
        script.waiting = undefined;
        script.finished = script.left === 0;
        fill.status = "collected";
        fill.charge = cents;
        fill.nextFillAt = bag.blocksUntil;
        return fill;
      },
      returnFill(id) {
        const bag = find(bags, id);
        if (!bag) return no("not_found");
        const { fill, script } = bag;
        if (fill.status !== "collected") return no("wrong_status");
        if (FORMULARY[script.order.drug].opioidMg) return no("controlled");
        if (clock() - bag.handedOverAt >= DAY_MS) return no("too_late");
        fill.status = "returned";
        fill.nextFillAt = null;
        if (!has("return-keeps-wait")) bag.blocksUntil = -Infinity;
        if (!has("return-leaves-finished")) script.finished = false;
        script.left += fill.tablets;
        const refund = has("refund-at-list-price") ? listPrice(bag) : fill.charge;
        script.chart.account.push({ cents: -refund, time: bag.handedOverAt });
        return fill;
      },
      getPatient: (id) => (charts.has(id) ? patientView(charts.get(id)!) : no("not_found")),
      getPrescription(id) {
        const script = find(scripts, id);
        return script ? scriptView(script) : no("not_found");
      },
      getStock(drug) {
        sweep();
        const batches = batchesOf(drug).sort(byExpiry);
        return { usable: count(batches.filter(fit)), batches };
      },
      listFills({ patient, limit, drug, cursor }) {
        const all = find(charts, patient)?.bags;
        const start = (all?.findIndex((bag) => bag.fill.id === cursor) ?? -1) + 1;
        if (!all || (cursor && start === 0)) return no("not_found");
        const wanted = (bag: Bag): boolean => !drug || bag.script.order.drug === drug;
        const rest = all.slice(start).filter((bag) => has("filter-after-paging") || wanted(bag));
        const page = rest.splice(0, limit);
        const fills = page.filter(wanted).map((bag) => bag.fill);
        return rest.length > 0 ? { fills, nextCursor: page.at(-1)!.fill.id } : { fills };
      },
    };
    return withLock(pharmacy, {
      prepareFill: has("fill-locks-prescription") && ((prescription) => prescription),
      collect: has("collect-locks-fill") && ((fill) => fill),
      prescribe: has("prescribe-locks-drug") && ((order) => order.drug),
      recallBatch: has("recall-unlocked"),
    });
  };
