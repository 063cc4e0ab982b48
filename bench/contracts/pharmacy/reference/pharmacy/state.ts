// The clinic's records, and the stock, allowances and charges that follow from them.
import type {
  Batch,
  BatchPick,
  Delivery,
  Drug,
  Fill,
  Order,
  Patient,
  Prescription,
} from "../../generated/pharmacy/index.js";

export type PatientRow = { id: string; allergies: Drug[] };
export type Terms = Omit<Order, "overrideReason"> & { overridden: boolean };
export type PrescriptionRow = Terms & {
  id: string;
  expiresAt: number;
  status: "active" | "held" | "cancelled" | "replaced";
};
export type BatchRow = Delivery & { writtenOff: number; recalled: boolean };
export type FillRow = Fill & { patient: string; drug: Drug; collectedAt: number | null };
export type State = { patients: PatientRow[]; prescriptions: PrescriptionRow[]; batches: BatchRow[]; fills: FillRow[] };
export type Moment = { state: State; now: number };

export const DAY = 86_400_000;
/** Cents for a tablet. */
export const PRICE: Record<Drug, number> = {
  amoxicillin: 40,
  ibuprofen: 10,
  warfarin: 25,
  morphine: 60,
  oxycodone: 90,
};
/** Milligrams of morphine that a tablet is equal to. Drugs that have any are controlled. */
const STRENGTH: Record<Drug, number> = { amoxicillin: 0, ibuprofen: 0, warfarin: 0, morphine: 10, oxycodone: 15 };

export const isControlled = (drug: Drug) => STRENGTH[drug] > 0;
export const dailyOpioid = (rows: Terms[]) => sum(rows.map((each) => STRENGTH[each.drug] * each.perDay));
export const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);

const put = <Row extends { id: string }>(rows: Row[], row: Row) =>
  [...rows.filter((each) => each.id !== row.id), row].sort((a, b) => (a.id < b.id ? -1 : 1));
export const putPatient = (state: State, row: PatientRow): State => ({ ...state, patients: put(state.patients, row) });
export const putPrescription = (state: State, row: PrescriptionRow): State => ({
  ...state,
  prescriptions: put(state.prescriptions, row),
});
export const putFill = (state: State, row: FillRow): State => ({
  ...state,
  fills: [...state.fills.filter((each) => each.id !== row.id), row].sort((a, b) => a.number - b.number),
});
/** Batches are kept in the order of use: the first to expire, and then by code. */
export const putBatch = (state: State, row: BatchRow): State => ({
  ...state,
  batches: [...state.batches.filter((each) => each.code !== row.code), row].sort(
    (a, b) => a.expiresAt - b.expiresAt || (a.code < b.code ? -1 : 1),
  ),
});

export const patient = (state: State, id: string) => state.patients.find((each) => each.id === id)!;
export const prescription = (state: State, id: string) => state.prescriptions.find((each) => each.id === id)!;
export const batch = (state: State, code: string) => state.batches.find((each) => each.code === code)!;
export const fill = (state: State, id: string) => state.fills.find((each) => each.id === id)!;

export const fillStatus = (row: FillRow, now: number) =>
  row.status === "ready" && now >= row.collectBy ? "lapsed" : row.status;
export const fillsThatAre = ({ state, now }: Moment, ...statuses: Fill["status"][]) =>
  state.fills.filter((each) => statuses.includes(fillStatus(each, now)));
export const voidFills = (state: State, rows: FillRow[]) =>
  rows.reduce((next, row) => putFill(next, { ...row, status: "void" }), state);

const allowanceAfter = (row: PrescriptionRow, fills: FillRow[]) =>
  row.quantity * (row.refills + 1) -
  sum(fills.filter((each) => each.prescription === row.id).map((each) => each.tablets));
export const remaining = (at: Moment, row: PrescriptionRow) =>
  allowanceAfter(row, fillsThatAre(at, "ready", "collected"));

export function status(at: Moment, row: PrescriptionRow): Prescription["status"] {
  if (row.status === "cancelled" || row.status === "replaced") return row.status;
  if (allowanceAfter(row, fillsThatAre(at, "collected")) === 0) return "finished";
  return at.now >= row.expiresAt ? "expired" : row.status;
}
export const isLive = (at: Moment, row: PrescriptionRow) => ["active", "held"].includes(status(at, row));
export const livePrescriptions = (at: Moment, id: string, except?: string) =>
  at.state.prescriptions.filter((each) => each.patient === id && each.id !== except && isLive(at, each));

/** Tablets that were returned are destroyed, so only a lapsed or void fill gives any back. */
export const onShelf = (at: Moment, row: BatchRow) =>
  row.tablets -
  row.writtenOff -
  sum(
    fillsThatAre(at, "ready", "collected", "returned")
      .flatMap((each) => each.picks)
      .filter((each) => each.batch === row.code)
      .map((each) => each.tablets),
  );
const usableBatches = ({ state, now }: Moment, drug: Drug) =>
  state.batches.filter((each) => each.drug === drug && !each.recalled && now < each.expiresAt);
export const usable = (at: Moment, drug: Drug) => sum(usableBatches(at, drug).map((each) => onShelf(at, each)));
export const pick = (at: Moment, drug: Drug, wanted: number) =>
  usableBatches(at, drug).reduce<BatchPick[]>((picks, row) => {
    const tablets = Math.min(onShelf(at, row), wanted - sum(picks.map((each) => each.tablets)));
    return tablets > 0 ? [...picks, { batch: row.code, tablets }] : picks;
  }, []);

export const charged = (at: Moment, id: string) =>
  sum(
    fillsThatAre(at, "collected")
      .filter((each) => each.patient === id && at.now < each.collectedAt! + 30 * DAY)
      .map((each) => each.charge),
  );

export const showPatient = (at: Moment, id: string): Patient => ({
  ...patient(at.state, id),
  charged: charged(at, id),
});
export function showPrescription(at: Moment, row: PrescriptionRow): Prescription {
  const { refills, validDays, overridden, ...shown } = row;
  return { ...shown, remaining: remaining(at, row), status: status(at, row) };
}
export function showBatch(at: Moment, row: BatchRow): Batch {
  const { tablets, writtenOff, ...shown } = row;
  return { ...shown, onShelf: onShelf(at, row) };
}
export function showFill(row: FillRow, now: number): Fill {
  const { patient, drug, collectedAt, ...shown } = row;
  return { ...shown, status: fillStatus(row, now) };
}
