// Course enrolment. The service issues CRNs and enrolment ids, money is in cents, and a refusal is `{ code }`.
// Offers lapse with no call, so every rule reads the state as `settled` brings it up to now.
import { defineReference, refuse, rule, type Rule } from "assay-contracts";
import type {
  Course,
  Enrolment,
  Grade,
  Implementation,
  Meeting,
  Problem,
  Receipt,
  Section,
  Student,
  StudentRecord,
  Term,
} from "../../generated/courses/index.js";

type Offering = Omit<Section, "roster" | "offeredTo" | "waitlist">;
type Row = Omit<Enrolment, "waitlistPosition" | "offerExpiresAt"> & { offerEnds: number | null };
type State = {
  terms: Term[];
  courses: Course[];
  students: Student[];
  sections: Offering[];
  rows: Row[];
  receipts: Receipt[];
};
type At = { state: State; now: number };
type Issue = (kind: string, example: (serial: number) => string) => string;

const DAY = 86_400_000;
const OFFER_LASTS = 2 * DAY;
const HALF_REFUND_LASTS = 14 * DAY;
const GRADING_LASTS = 30 * DAY;
const HOLD_ABOVE = 10_000;
const POINTS: Record<Grade, number> = { A: 4, B: 3, C: 2, D: 1, F: 0 };

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);
/** The first instant that is no longer on this day. */
const after = (day: string): number => Date.parse(day) + DAY;

const term = (state: State, code: string): Term | undefined => state.terms.find((one) => one.termCode === code);
const course = (state: State, code: string): Course | undefined => state.courses.find((one) => one.courseCode === code);
const student = (state: State, id: string): Student | undefined => state.students.find((one) => one.studentId === id);
const section = (state: State, crn: string): Offering | undefined => state.sections.find((one) => one.crn === crn);
const row = (state: State, id: string): Row | undefined => state.rows.find((one) => one.enrolmentId === id);
const receipt = (state: State, reference: string): Receipt | undefined =>
  state.receipts.find((one) => one.reference === reference);
const termOf = (state: State, crn: string): Term => term(state, section(state, crn)!.termCode)!;
const addsClose = (state: State, crn: string): number => after(termOf(state, crn).addDeadline);
const rowsIn = (state: State, crn: string, ...statuses: Row["status"][]): Row[] =>
  state.rows.filter((one) => one.crn === crn && statuses.includes(one.status));
const rowsOf = (state: State, studentId: string): Row[] => state.rows.filter((one) => one.studentId === studentId);
const seatsTaken = (state: State, crn: string): number => rowsIn(state, crn, "enrolled", "completed", "offered").length;
const price = (state: State, crn: string): number =>
  section(state, crn)!.tuitionCents + section(state, crn)!.labFeeCents;

const patched = (state: State, id: string, change: Partial<Row>): State => ({
  ...state,
  rows: state.rows.map((one) => (one.enrolmentId === id ? { ...one, ...change } : one)),
});

/** Offers each seat that is free at this instant to the front of the waitlist. */
function withOffers(state: State, crn: string, at: number): State {
  const closes = addsClose(state, crn);
  if (at >= closes) return state;
  const offer = { status: "offered", offerEnds: Math.min(at + OFFER_LASTS, closes) } as const;
  return rowsIn(state, crn, "waitlisted")
    .slice(0, section(state, crn)!.capacity - seatsTaken(state, crn))
    .reduce((next, one) => patched(next, one.enrolmentId, offer), state);
}

/** An offer passes on at the instant that it lapses, and whoever still waits after the add deadline expires. */
function settled(state: State, now: number): State {
  const [lapsed] = state.rows
    .filter((one) => one.offerEnds !== null && one.offerEnds <= now)
    .toSorted((a, b) => a.offerEnds! - b.offerEnds!);
  if (lapsed) {
    const next = patched(state, lapsed.enrolmentId, { status: "expired", offerEnds: null });
    return settled(withOffers(next, lapsed.crn, lapsed.offerEnds!), now);
  }
  return state.rows
    .filter((one) => one.status === "waitlisted" && now >= addsClose(state, one.crn))
    .reduce((next, one) => patched(next, one.enrolmentId, { status: "expired" }), state);
}

/** The sections in which the student has one of these statuses, in the term of this section. */
const sameTerm = (state: State, studentId: string, crn: string, ...statuses: Row["status"][]): Offering[] =>
  rowsOf(state, studentId)
    .filter((one) => statuses.includes(one.status))
    .map((one) => section(state, one.crn)!)
    .filter((one) => one.termCode === section(state, crn)!.termCode);

const overlap = (a: Meeting, b: Meeting): boolean =>
  a.days.some((day) => b.days.includes(day)) && a.startsAt < b.endsAt && b.startsAt < a.endsAt;
const clashes = (state: State, studentId: string, crn: string): boolean =>
  sameTerm(state, studentId, crn, "enrolled").some((one) => overlap(one.meeting, section(state, crn)!.meeting));
const overloads = (state: State, studentId: string, crn: string): boolean =>
  sum(sameTerm(state, studentId, crn, "enrolled").map((one) => one.credits)) + section(state, crn)!.credits >
  student(state, studentId)!.creditLimit;
const passed = (state: State, studentId: string, code: string): boolean =>
  rowsOf(state, studentId).some(
    (one) => one.grade !== null && POINTS[one.grade] >= POINTS.C && section(state, one.crn)!.courseCode === code,
  );
const leadsTo = (state: State, codes: string[], target: string): boolean =>
  codes.some((code) => code === target || leadsTo(state, course(state, code)!.prerequisites, target));

/** What these enrolments cost, less everything that the student has paid. */
const owed = (state: State, studentId: string, rows = rowsOf(state, studentId)): number =>
  sum(rows.map((one) => one.chargedCents - one.refundedCents)) -
  sum(state.receipts.filter((one) => one.studentId === studentId).map((one) => one.amountCents));

function onHold(state: State, studentId: string, now: number): boolean {
  const past = rowsOf(state, studentId).filter((one) => now >= after(termOf(state, one.crn).endsOn));
  return owed(state, studentId, past) > HOLD_ABOVE;
}

function shownEnrolment(state: State, id: string): Enrolment {
  const { offerEnds, ...rest } = row(state, id)!;
  const place = rowsIn(state, rest.crn, "waitlisted").findIndex((one) => one.enrolmentId === id);
  return {
    ...rest,
    waitlistPosition: place < 0 ? null : place + 1,
    offerExpiresAt: offerEnds === null ? null : new Date(offerEnds).toISOString(),
  };
}

function shownSection(state: State, crn: string): Section {
  const ids = (...statuses: Row["status"][]): string[] => rowsIn(state, crn, ...statuses).map((one) => one.studentId);
  return {
    ...section(state, crn)!,
    roster: ids("enrolled", "completed").toSorted(),
    offeredTo: ids("offered"),
    waitlist: ids("waitlisted"),
  };
}

function shownStudent(state: State, studentId: string, now: number): StudentRecord {
  // Of the attempts at one course, the one whose term ends last counts; of two such, the one requested later.
  const attempts = rowsOf(state, studentId)
    .filter((one) => one.grade !== null)
    .toSorted((a, b) => after(termOf(state, a.crn).endsOn) - after(termOf(state, b.crn).endsOn))
    .map((one) => ({ ...section(state, one.crn)!, points: POINTS[one.grade!] }));
  const counted = attempts.filter((one) => one === attempts.findLast((other) => other.courseCode === one.courseCode));
  const credits = sum(counted.map((one) => one.credits));
  const points = sum(counted.map((one) => one.credits * one.points));
  return {
    student: student(state, studentId)!,
    enrolments: rowsOf(state, studentId).map((one) => shownEnrolment(state, one.enrolmentId)),
    creditsEarned: sum(counted.filter((one) => one.points > 0).map((one) => one.credits)),
    gpa: credits === 0 ? null : (Math.round((100 * points) / credits) / 100).toFixed(2),
    balanceCents: owed(state, studentId),
    onHold: onHold(state, studentId, now),
  };
}

/** The reply and next state of a change to an enrolment. A seat that it frees is offered at once. */
function changed(state: State, id: string, now: number, change: Partial<Row>): [Enrolment, State] {
  const next = withOffers(patched(state, id, change), row(state, id)!.crn, now);
  return [shownEnrolment(next, id), next];
}

function added(state: State, given: Pick<Row, "enrolmentId" | "studentId" | "crn" | "status">): [Enrolment, State] {
  const chargedCents = given.status === "enrolled" ? price(state, given.crn) : 0;
  const made: Row = { ...given, offerEnds: null, chargedCents, refundedCents: 0, grade: null };
  const next = { ...state, rows: [...state.rows, made] };
  return [shownEnrolment(next, given.enrolmentId), next];
}

const uuid = (serial: number): string => `00000000-0000-4000-8000-${String(serial).padStart(12, "0")}`;

/** Refuses with this code when the test holds. */
const deny = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  code: Problem["code"],
  test: NoInfer<(at: At, ...args: Args) => boolean>,
): Rule<State, Args, Reply | Problem> =>
  refuse(id, sentence, ({ state, now, reply }, ...args) => {
    return test({ state: settled(state, now), now }, ...args) && reply({ code });
  });

/** Gives the reply and next state that `act` returns, if it returns any. */
const allow = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  act: NoInfer<(at: At & { issue: Issue }, ...args: Args) => [Reply, State?] | false>,
): Rule<State, Args, Reply> =>
  rule(id, sentence, ({ state, now, fresh, reply }, ...args) => {
    const done = act({ state: settled(state, now), now, issue: (kind, example) => fresh(kind, { example }) }, ...args);
    return done && reply(...done);
  });

export default defineReference<Implementation, State>({
  initial: { terms: [], courses: [], students: [], sections: [], rows: [], receipts: [] },
  operations: {
    createTerm: [
      deny(
        "term.exists",
        "A term is created once.",
        "ALREADY_EXISTS",
        ({ state }, { termCode }) => !!term(state, termCode),
      ),
      deny(
        "term.dates",
        "Withdrawals close no sooner than adds do, and before the term's last day.",
        "INVALID",
        (_at, given) => given.withdrawDeadline < given.addDeadline || given.endsOn <= given.withdrawDeadline,
      ),
      allow("term.created", "The term is added to the calendar.", ({ state }, given) => [
        given,
        { ...state, terms: [...state.terms, given] },
      ]),
    ],
    putCourse: [
      deny(
        "course.unknown-prerequisite",
        "Each prerequisite is in the catalogue.",
        "NOT_FOUND",
        ({ state }, { prerequisites }) => prerequisites.some((code) => !course(state, code)),
      ),
      deny(
        "course.cycle",
        "No course requires itself, directly or through others.",
        "INVALID",
        ({ state }, { courseCode, prerequisites }) => leadsTo(state, prerequisites, courseCode),
      ),
      allow(
        "course.saved",
        "The course is added or replaced. Its sections keep their credits and fees.",
        ({ state }, given) => [
          given,
          { ...state, courses: [...state.courses.filter((one) => one.courseCode !== given.courseCode), given] },
        ],
      ),
    ],
    putStudent: [
      allow(
        "student.saved",
        "The student is added or replaced. A lower limit takes no seat away.",
        ({ state }, given) => [
          given,
          { ...state, students: [...state.students.filter((one) => one.studentId !== given.studentId), given] },
        ],
      ),
    ],
    openSection: [
      deny(
        "open.unknown",
        "The term and the course must exist.",
        "NOT_FOUND",
        ({ state }, { termCode, courseCode }) => !term(state, termCode) || !course(state, courseCode),
      ),
      deny(
        "open.meeting",
        "A meeting ends after it starts.",
        "INVALID",
        (_at, { meeting }) => meeting.endsAt <= meeting.startsAt,
      ),
      allow(
        "open.opened",
        "The section takes its credits and fees from the catalogue as it is now.",
        ({ state, issue }, given) => {
          const { credits, labFeeCents } = course(state, given.courseCode)!;
          const tuitionCents = credits * term(state, given.termCode)!.tuitionPerCreditCents;
          const crn = issue("crn", (serial) => String(10_000 + serial));
          const next = {
            ...state,
            sections: [...state.sections, { ...given, crn, credits, tuitionCents, labFeeCents }],
          };
          return [shownSection(next, crn), next];
        },
      ),
    ],
    setCapacity: [
      deny("capacity.unknown", "The section must exist.", "NOT_FOUND", ({ state }, crn) => !section(state, crn)),
      deny(
        "capacity.seats-taken",
        "The capacity covers the roster and the open offers.",
        "SEATS_TAKEN",
        ({ state }, crn, capacity) => capacity < seatsTaken(state, crn),
      ),
      allow("capacity.set", "Each new seat is offered to the waitlist, in order.", ({ state, now }, crn, capacity) => {
        const sections = state.sections.map((one) => (one.crn === crn ? { ...one, capacity } : one));
        const next = withOffers({ ...state, sections }, crn, now);
        return [shownSection(next, crn), next];
      }),
    ],
    enrol: [
      deny(
        "enrol.unknown",
        "The student and the section must exist.",
        "NOT_FOUND",
        ({ state }, studentId, crn) => !student(state, studentId) || !section(state, crn),
      ),
      deny(
        "enrol.closed",
        "Nobody enrols after the add deadline.",
        "DEADLINE_PASSED",
        ({ state, now }, _studentId, crn) => now >= addsClose(state, crn),
      ),
      deny(
        "enrol.hold",
        "Owing more than $100 for terms that have ended bars enrolment. Payments go to those first.",
        "FINANCIAL_HOLD",
        ({ state, now }, studentId) => onHold(state, studentId, now),
      ),
      deny(
        "enrol.registered",
        "A student holds or awaits one seat in a course in a term.",
        "ALREADY_REGISTERED",
        ({ state }, studentId, crn) =>
          sameTerm(state, studentId, crn, "enrolled", "offered", "waitlisted").some(
            (one) => one.courseCode === section(state, crn)!.courseCode,
          ),
      ),
      deny(
        "enrol.passed",
        "A course passed with a C or better is not repeated.",
        "ALREADY_PASSED",
        ({ state }, studentId, crn) => passed(state, studentId, section(state, crn)!.courseCode),
      ),
      deny(
        "enrol.prerequisite",
        "Every prerequisite now in the catalogue needs a C or better.",
        "PREREQUISITE_MISSING",
        ({ state }, studentId, crn) =>
          course(state, section(state, crn)!.courseCode)!.prerequisites.some((code) => !passed(state, studentId, code)),
      ),
      deny(
        "enrol.clash",
        "It must not overlap the student's classes of that term. Back to back is allowed.",
        "TIME_CONFLICT",
        ({ state }, studentId, crn) => clashes(state, studentId, crn),
      ),
      deny(
        "enrol.credit-limit",
        "With the student's classes of that term, it must fit in the credit limit.",
        "CREDIT_LIMIT",
        ({ state }, studentId, crn) => overloads(state, studentId, crn),
      ),
      allow(
        "enrol.seated",
        "A seat that is neither taken nor offered is given, and its tuition and lab fee are charged.",
        ({ state, issue }, studentId, crn) =>
          seatsTaken(state, crn) < section(state, crn)!.capacity &&
          added(state, { enrolmentId: issue("enrolment", uuid), studentId, crn, status: "enrolled" }),
      ),
      deny(
        "enrol.full",
        "The waitlist must have room. Those who hold an offer are no longer on it.",
        "SECTION_FULL",
        ({ state }, _studentId, crn) =>
          rowsIn(state, crn, "waitlisted").length >= section(state, crn)!.waitlistCapacity,
      ),
      allow(
        "enrol.waitlisted",
        "The student joins the end of the waitlist, at no charge.",
        ({ state, issue }, studentId, crn) =>
          added(state, { enrolmentId: issue("enrolment", uuid), studentId, crn, status: "waitlisted" }),
      ),
    ],
    acceptOffer: [
      deny("accept.unknown", "The enrolment must exist.", "NOT_FOUND", ({ state }, id) => !row(state, id)),
      deny(
        "accept.no-offer",
        "It needs an open offer. One lapses after 48 hours, or with the add deadline if that is sooner.",
        "WRONG_STATUS",
        ({ state }, id) => row(state, id)!.status !== "offered",
      ),
      deny(
        "accept.clash",
        "The timetable is checked again, and a refused offer stays open.",
        "TIME_CONFLICT",
        ({ state }, id) => clashes(state, row(state, id)!.studentId, row(state, id)!.crn),
      ),
      deny(
        "accept.credit-limit",
        "The credit limit is checked again, and a refused offer stays open.",
        "CREDIT_LIMIT",
        ({ state }, id) => overloads(state, row(state, id)!.studentId, row(state, id)!.crn),
      ),
      allow("accept.seated", "The student takes the seat, and is charged for it.", ({ state, now }, id) =>
        changed(state, id, now, {
          status: "enrolled",
          offerEnds: null,
          chargedCents: price(state, row(state, id)!.crn),
        }),
      ),
    ],
    drop: [
      deny("drop.unknown", "The enrolment must exist.", "NOT_FOUND", ({ state }, id) => !row(state, id)),
      allow(
        "drop.cancelled",
        "A place on the waitlist or an offer is given up, and an offered seat passes on.",
        ({ state, now }, id) =>
          ["waitlisted", "offered"].includes(row(state, id)!.status) &&
          changed(state, id, now, { status: "cancelled", offerEnds: null }),
      ),
      deny(
        "drop.ended",
        "An enrolment that has ended cannot be dropped.",
        "WRONG_STATUS",
        ({ state }, id) => row(state, id)!.status !== "enrolled",
      ),
      allow(
        "drop.dropped",
        "Up to the add deadline everything is refunded, and the seat is offered to the waitlist.",
        ({ state, now }, id) => {
          const { crn, chargedCents } = row(state, id)!;
          return (
            now < addsClose(state, crn) && changed(state, id, now, { status: "dropped", refundedCents: chargedCents })
          );
        },
      ),
      deny(
        "drop.too-late",
        "Nobody leaves after the withdrawal deadline.",
        "DEADLINE_PASSED",
        ({ state, now }, id) => now >= after(termOf(state, row(state, id)!.crn).withdrawDeadline),
      ),
      allow(
        "drop.half-refund",
        "For 14 days after the add deadline, a withdrawal refunds half the tuition, rounded down, and no lab fee.",
        ({ state, now }, id) => {
          const { crn, tuitionCents } = section(state, row(state, id)!.crn)!;
          return (
            now < addsClose(state, crn) + HALF_REFUND_LASTS &&
            changed(state, id, now, { status: "withdrawn", refundedCents: Math.floor(tuitionCents / 2) })
          );
        },
      ),
      allow("drop.no-refund", "A later withdrawal refunds nothing.", ({ state, now }, id) =>
        changed(state, id, now, { status: "withdrawn" }),
      ),
    ],
    postGrade: [
      deny("grade.unknown", "The enrolment must exist.", "NOT_FOUND", ({ state }, id) => !row(state, id)),
      deny(
        "grade.not-on-roster",
        "Only a student on the roster is graded.",
        "WRONG_STATUS",
        ({ state }, id) => !["enrolled", "completed"].includes(row(state, id)!.status),
      ),
      deny(
        "grade.early",
        "Grading opens on the term's last day.",
        "TOO_EARLY",
        ({ state, now }, id) => now < Date.parse(termOf(state, row(state, id)!.crn).endsOn),
      ),
      deny(
        "grade.final",
        "A grade cannot be changed more than 30 days after the term. A missing one can still be posted.",
        "DEADLINE_PASSED",
        ({ state, now }, id) => {
          const { crn, grade } = row(state, id)!;
          return grade !== null && now >= after(termOf(state, crn).endsOn) + GRADING_LASTS;
        },
      ),
      allow("grade.posted", "The grade is recorded, in place of any earlier one.", ({ state, now }, id, grade) =>
        changed(state, id, now, { status: "completed", grade }),
      ),
    ],
    recordPayment: [
      deny(
        "payment.unknown",
        "The student must exist.",
        "NOT_FOUND",
        ({ state }, { studentId }) => !student(state, studentId),
      ),
      refuse("payment.replayed", "The same payment again gives its first receipt.", ({ state, reply }, given) => {
        const first = receipt(state, given.reference);
        return first?.studentId === given.studentId && first.amountCents === given.amountCents && reply(first);
      }),
      deny(
        "payment.reference-used",
        "A reference belongs to one payment.",
        "REFERENCE_USED",
        ({ state }, { reference }) => !!receipt(state, reference),
      ),
      deny(
        "payment.too-much",
        "A payment is at most the balance.",
        "OVERPAYMENT",
        ({ state }, { studentId, amountCents }) => amountCents > owed(state, studentId),
      ),
      allow("payment.recorded", "The balance falls by the amount.", ({ state }, given) => {
        const made = { ...given, balanceAfterCents: owed(state, given.studentId) - given.amountCents };
        return [made, { ...state, receipts: [...state.receipts, made] }];
      }),
    ],
    getSection: [
      deny("section.unknown", "The section must exist.", "NOT_FOUND", ({ state }, crn) => !section(state, crn)),
      allow(
        "section.shown",
        "The roster is in order of student id. Offers and the waitlist are in order of joining.",
        ({ state }, crn) => [shownSection(state, crn)],
      ),
    ],
    getStudent: [
      deny(
        "record.unknown",
        "The student must exist.",
        "NOT_FOUND",
        ({ state }, studentId) => !student(state, studentId),
      ),
      allow(
        "record.shown",
        "Enrolments are listed oldest first. Only the latest attempt at a course earns credits and counts in the GPA, which is weighted by credits and rounded half up.",
        ({ state, now }, studentId) => [shownStudent(state, studentId, now)],
      ),
    ],
  },
});
