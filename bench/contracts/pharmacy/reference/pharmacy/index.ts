// A clinic's pharmacy. A fill is tablets put in a bag for a prescription, which the patient then collects.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Implementation, Order, Refusal } from "../../generated/pharmacy/index.js";
import {
  batch,
  charged,
  dailyOpioid,
  DAY,
  fill,
  type FillRow,
  fillStatus,
  fillsThatAre,
  isControlled,
  isLive,
  livePrescriptions,
  type Moment,
  onShelf,
  patient,
  pick,
  prescription,
  type PrescriptionRow,
  PRICE,
  putBatch,
  putFill,
  putPatient,
  putPrescription,
  remaining,
  showBatch,
  showFill,
  showPatient,
  showPrescription,
  type State,
  status,
  type Terms,
  usable,
  voidFills,
} from "./state.js";

const MAX_OPIOID = 90;
const MAX_CHARGE = 2000;

const deny = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  error: Refusal["error"],
  holds: NoInfer<(at: Moment, ...args: Args) => boolean>,
): Rule<State, Args, Reply | Refusal> =>
  refuse(id, sentence, (context, ...args) => holds(context, ...args) && context.reply({ error }));

const noPatient = ({ state }: Moment, id: string) => !patient(state, id);
const noPrescription = ({ state }: Moment, id: string) => !prescription(state, id);
const noBatch = ({ state }: Moment, code: string) => !batch(state, code);
const noFill = ({ state }: Moment, id: string) => !fill(state, id);
const notLive = (at: Moment, id: string) => !isLive(at, prescription(at.state, id));
const isHeld = ({ state }: Moment, id: string) => prescription(state, id).status === "held";
const waiting = (at: Moment, id: string) => fillsThatAre(at, "ready").filter((each) => each.prescription === id);
const hasWaiting = (at: Moment, id: string) => waiting(at, id).length > 0;

/** What is checked for safety. An `id` is that of the prescription which these terms would take the place of. */
type Proposal = Terms & { id?: string };
const termsOf = ({ overrideReason, ...order }: Order): Terms => ({
  ...order,
  overridden: overrideReason !== undefined,
});
const others = (at: Moment, terms: Proposal) => livePrescriptions(at, terms.patient, terms.id);
const isAllergic = ({ state }: Moment, terms: Proposal) => patient(state, terms.patient).allergies.includes(terms.drug);
const isDuplicate = (at: Moment, terms: Proposal) => others(at, terms).some((each) => each.drug === terms.drug);
const interacts = (at: Moment, terms: Proposal) =>
  !terms.overridden && others(at, terms).some((each) => [each.drug, terms.drug].sort().join() === "ibuprofen,warfarin");
const overdoses = (at: Moment, terms: Proposal) =>
  isControlled(terms.drug) && dailyOpioid([...others(at, terms), terms]) > MAX_OPIOID;

const written = (id: string, terms: Terms, now: number): PrescriptionRow => ({
  ...terms,
  id,
  status: "active",
  expiresAt: now + terms.validDays * DAY,
});
const cancel = (at: Moment, row: PrescriptionRow) =>
  voidFills(putPrescription(at.state, { ...row, status: "cancelled" }), waiting(at, row.id));

export default defineReference<Implementation, State>({
  initial: { patients: [], prescriptions: [], batches: [], fills: [] },
  operations: {
    admitPatient: [
      rule("admit.admitted", "Allergies are kept in alphabetical order.", ({ state, fresh, reply }, allergies) => {
        const row = { id: fresh("patient"), allergies: allergies.toSorted() };
        return reply({ ...row, charged: 0 }, putPatient(state, row));
      }),
    ],
    recordAllergy: [
      deny("allergy.unknown", "An allergy needs a patient.", "not_found", noPatient),
      deny("allergy.again", "It is recorded once.", "exists", ({ state }, id, drug) =>
        patient(state, id).allergies.includes(drug),
      ),
      rule(
        "allergy.recorded",
        "Live prescriptions of the drug are cancelled, with their fills.",
        ({ state, now, reply }, id, drug) => {
          const noted = putPatient(state, { id, allergies: [...patient(state, id).allergies, drug].sort() });
          const next = livePrescriptions({ state, now }, id)
            .filter((each) => each.drug === drug)
            .reduce((sofar, row) => cancel({ state: sofar, now }, row), noted);
          return reply(showPatient({ state: next, now }, id), next);
        },
      ),
    ],
    prescribe: [
      deny("prescribe.unknown", "A prescription needs a patient.", "not_found", (at, order) =>
        noPatient(at, order.patient),
      ),
      deny(
        "prescribe.refills",
        "A controlled drug has at most one refill.",
        "controlled",
        (_, order) => isControlled(order.drug) && order.refills > 1,
      ),
      deny("prescribe.allergy", "The patient must not be allergic to it.", "allergy", (at, order) =>
        isAllergic(at, termsOf(order)),
      ),
      deny(
        "prescribe.duplicate",
        "The patient must have no live prescription of it, held or not.",
        "duplicate",
        (at, order) => isDuplicate(at, termsOf(order)),
      ),
      deny("prescribe.interaction", "Warfarin with ibuprofen needs a reason.", "interaction", (at, order) =>
        interacts(at, termsOf(order)),
      ),
      deny("prescribe.dose", "Opioids add up to at most 90 mg of morphine a day.", "dose", (at, order) =>
        overdoses(at, termsOf(order)),
      ),
      rule("prescribe.written", "It allows the quantity, and as much again for each refill.", (context, order) => {
        const row = written(context.fresh("prescription"), termsOf(order), context.now);
        return context.reply(showPrescription(context, row), putPrescription(context.state, row));
      }),
    ],
    changeDose: [
      deny("dose.unknown", "A dose needs a prescription.", "not_found", noPrescription),
      deny("dose.ended", "The prescription must be live.", "wrong_status", notLive),
      deny("dose.too-high", "Opioids add up to at most 90 mg of morphine a day.", "dose", (at, id, perDay) =>
        overdoses(at, { ...prescription(at.state, id), perDay }),
      ),
      rule("dose.changed", "The dose holds for what is collected from now on.", (context, id, perDay) => {
        const row = { ...prescription(context.state, id), perDay };
        return context.reply(showPrescription(context, row), putPrescription(context.state, row));
      }),
    ],
    setHold: [
      deny("hold.unknown", "A hold needs a prescription.", "not_found", noPrescription),
      deny("hold.ended", "The prescription must be live.", "wrong_status", notLive),
      rule("hold.set", "It is held or active, as asked.", (context, id, held) => {
        const row: PrescriptionRow = { ...prescription(context.state, id), status: held ? "held" : "active" };
        return context.reply(showPrescription(context, row), putPrescription(context.state, row));
      }),
    ],
    cancelPrescription: [
      deny("cancel.unknown", "Cancelling needs a prescription.", "not_found", noPrescription),
      deny("cancel.ended", "The prescription must be live.", "wrong_status", notLive),
      rule("cancel.made", "It ends, and a waiting fill goes back on the shelf.", ({ state, now, reply }, id) => {
        const next = cancel({ state, now }, prescription(state, id));
        return reply(showPrescription({ state: next, now }, prescription(next, id)), next);
      }),
    ],
    renew: [
      deny("renew.unknown", "A renewal needs a prescription.", "not_found", noPrescription),
      deny(
        "renew.status",
        "One that was held, cancelled or replaced is not renewed.",
        "wrong_status",
        ({ state }, id) => prescription(state, id).status !== "active",
      ),
      deny("renew.waiting", "No fill may be waiting.", "waiting", hasWaiting),
      deny("renew.early", "It must be finished, or have at most seven days left.", "too_soon", (at, id) => {
        const row = prescription(at.state, id);
        return status(at, row) !== "finished" && at.now < row.expiresAt - 7 * DAY;
      }),
      deny(
        "renew.late",
        "It must have expired under 30 days ago.",
        "too_late",
        ({ state, now }, id) => now >= prescription(state, id).expiresAt + 30 * DAY,
      ),
      deny("renew.allergy", "The patient must not be allergic to it.", "allergy", (at, id) =>
        isAllergic(at, prescription(at.state, id)),
      ),
      deny("renew.duplicate", "The patient must have no other live prescription of it.", "duplicate", (at, id) =>
        isDuplicate(at, prescription(at.state, id)),
      ),
      deny("renew.interaction", "Warfarin with ibuprofen needs a reason on the original.", "interaction", (at, id) =>
        interacts(at, prescription(at.state, id)),
      ),
      deny("renew.dose", "Opioids add up to at most 90 mg of morphine a day.", "dose", (at, id) =>
        overdoses(at, prescription(at.state, id)),
      ),
      rule("renew.written", "A new prescription on the present terms replaces it.", (context, id) => {
        const old = prescription(context.state, id);
        const row = written(context.fresh("prescription"), old, context.now);
        const next = putPrescription(putPrescription(context.state, { ...old, status: "replaced" }), row);
        return context.reply(showPrescription(context, row), next);
      }),
    ],
    receiveBatch: [
      deny("receive.again", "A code stands for one batch.", "exists", (at, { code }) => !noBatch(at, code)),
      deny("receive.expired", "The batch must be in date.", "too_late", ({ now }, { expiresAt }) => now >= expiresAt),
      rule("receive.shelved", "Its tablets go on the shelf.", (context, delivery) => {
        const row = { ...delivery, writtenOff: 0, recalled: false };
        return context.reply(showBatch(context, row), putBatch(context.state, row));
      }),
    ],
    writeOff: [
      deny("write-off.unknown", "A write-off needs a batch.", "not_found", noBatch),
      deny(
        "write-off.too-many",
        "Only what is on the shelf can be written off.",
        "too_many",
        (at, code, tablets) => tablets > onShelf(at, batch(at.state, code)),
      ),
      rule("write-off.made", "The tablets leave the shelf.", (context, code, tablets) => {
        const before = batch(context.state, code);
        const row = { ...before, writtenOff: before.writtenOff + tablets };
        return context.reply(showBatch(context, row), putBatch(context.state, row));
      }),
    ],
    recallBatch: [
      deny("recall.unknown", "A recall needs a batch.", "not_found", noBatch),
      deny(
        "recall.again",
        "A batch is recalled once.",
        "wrong_status",
        ({ state }, code) => batch(state, code).recalled,
      ),
      rule(
        "recall.made",
        "Waiting fills with any of it are void, and collected ones are listed.",
        ({ state, now, reply }, code) => {
          const affected = (row: FillRow) => row.picks.some((each) => each.batch === code);
          const voided = fillsThatAre({ state, now }, "ready").filter(affected);
          const notify = fillsThatAre({ state, now }, "collected").filter(affected);
          const next = voidFills(putBatch(state, { ...batch(state, code), recalled: true }), voided);
          return reply({ voided: voided.map(({ id }) => id), notify: notify.map(({ id }) => id) }, next);
        },
      ),
    ],
    prepareFill: [
      deny("fill.unknown", "A fill needs a prescription.", "not_found", noPrescription),
      deny("fill.ended", "The prescription must be live.", "wrong_status", notLive),
      deny("fill.held", "It must not be on hold.", "on_hold", isHeld),
      deny("fill.waiting", "It has one fill waiting at a time.", "waiting", hasWaiting),
      deny("fill.too-many", "A fill is at most the quantity, and what remains.", "too_many", (at, id, tablets) => {
        const row = prescription(at.state, id);
        return tablets > row.quantity || tablets > remaining(at, row);
      }),
      deny(
        "fill.too-soon",
        "The patient's last supply of the drug, on any prescription, must be running out.",
        "too_soon",
        (at, id) => {
          const row = prescription(at.state, id);
          return fillsThatAre(at, "collected").some(
            (each) => each.patient === row.patient && each.drug === row.drug && at.now < each.nextFillAt!,
          );
        },
      ),
      deny(
        "fill.out-of-stock",
        "It needs enough tablets that are in date and not recalled.",
        "out_of_stock",
        (at, id, tablets) => tablets > usable(at, prescription(at.state, id).drug),
      ),
      rule(
        "fill.prepared",
        "The tablets that expire first wait three days, or until they or the prescription expire.",
        ({ state, now, fresh, reply }, id, tablets) => {
          const { patient, drug, expiresAt } = prescription(state, id);
          const picks = pick({ state, now }, drug, tablets);
          const collectBy = Math.min(
            now + 3 * DAY,
            expiresAt,
            ...picks.map((each) => batch(state, each.batch).expiresAt),
          );
          const row: FillRow = {
            id: fresh("fill"),
            number: state.fills.length + 1,
            prescription: id,
            patient,
            drug,
            tablets,
            picks,
            status: "ready",
            collectBy,
            collectedAt: null,
            charge: 0,
            nextFillAt: null,
          };
          return reply(showFill(row, now), putFill(state, row));
        },
      ),
    ],
    collect: [
      deny("collect.unknown", "Collecting needs a fill.", "not_found", noFill),
      deny(
        "collect.status",
        "The fill must be waiting.",
        "wrong_status",
        ({ state, now }, id) => fillStatus(fill(state, id), now) !== "ready",
      ),
      deny("collect.held", "Its prescription must not be on hold.", "on_hold", (at, id) =>
        isHeld(at, fill(at.state, id).prescription),
      ),
      rule(
        "collect.made",
        "A patient pays at most 2,000 in any 30 days. The next fill is due after three quarters of the days supplied, or all if controlled.",
        ({ state, now, reply }, id) => {
          const before = fill(state, id);
          const days = Math.ceil(before.tablets / prescription(state, before.prescription).perDay);
          const row: FillRow = {
            ...before,
            status: "collected",
            collectedAt: now,
            charge: Math.min(before.tablets * PRICE[before.drug], MAX_CHARGE - charged({ state, now }, before.patient)),
            nextFillAt: now + days * DAY * (isControlled(before.drug) ? 1 : 0.75),
          };
          return reply(showFill(row, now), putFill(state, row));
        },
      ),
    ],
    returnFill: [
      deny("return.unknown", "A return needs a fill.", "not_found", noFill),
      deny(
        "return.status",
        "The patient must have it.",
        "wrong_status",
        ({ state }, id) => fill(state, id).status !== "collected",
      ),
      deny("return.controlled", "A controlled drug is not taken back.", "controlled", ({ state }, id) =>
        isControlled(fill(state, id).drug),
      ),
      deny(
        "return.late",
        "It must have been collected under a day ago.",
        "too_late",
        ({ state, now }, id) => now >= fill(state, id).collectedAt! + DAY,
      ),
      rule(
        "return.made",
        "The charge, the wait and the use of the prescription are undone.",
        ({ state, now, reply }, id) => {
          const row: FillRow = { ...fill(state, id), status: "returned", nextFillAt: null };
          return reply(showFill(row, now), putFill(state, row));
        },
      ),
    ],
    getPatient: [
      deny("patient.unknown", "No other patient is found.", "not_found", noPatient),
      rule("patient.found", "Charges count for 30 days, unless refunded.", (context, id) =>
        context.reply(showPatient(context, id)),
      ),
    ],
    getPrescription: [
      deny("prescription.unknown", "No other prescription is found.", "not_found", noPrescription),
      rule("prescription.found", "It is finished while all of it is collected.", (context, id) =>
        context.reply(showPrescription(context, prescription(context.state, id))),
      ),
    ],
    getStock: [
      rule("stock.listed", "Every batch of the drug is listed, in the order of use.", (context, drug) => {
        const batches = context.state.batches.filter((each) => each.drug === drug);
        return context.reply({
          usable: usable(context, drug),
          batches: batches.map((each) => showBatch(context, each)),
        });
      }),
    ],
    listFills: [
      deny("fills.unknown", "A list needs a patient.", "not_found", (at, query) => noPatient(at, query.patient)),
      deny(
        "fills.cursor",
        "A cursor is one of the patient's fills.",
        "not_found",
        ({ state }, query) => query.cursor !== undefined && fill(state, query.cursor)?.patient !== query.patient,
      ),
      rule(
        "fills.page",
        "Fills come newest first, with a cursor while more follow.",
        ({ state, now, reply }, query) => {
          const below = query.cursor === undefined ? Infinity : fill(state, query.cursor).number;
          const rest = state.fills
            .filter(
              (each) =>
                each.patient === query.patient && each.number < below && each.drug === (query.drug ?? each.drug),
            )
            .reverse();
          const fills = rest.slice(0, query.limit).map((each) => showFill(each, now));
          return reply(rest.length > query.limit ? { fills, nextCursor: fills.at(-1)!.id } : { fills });
        },
      ),
    ],
  },
});
