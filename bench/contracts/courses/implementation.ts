import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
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
} from "./generated/courses/index.js";

/** Its dates are days since the epoch. */
type Semester = { code: string; lastAdd: number; lastWithdraw: number; lastDay: number; rate: number };
type Posting = { cents: number; kind: "fee" | "payment"; semester: Semester | null };
type Learner = { profile: Student; places: Place[]; ledger: Posting[] };
type Group = {
  crn: string;
  semester: Semester;
  subject: string;
  meeting: Meeting;
  units: number;
  lab: number;
  seats: number;
  queueRoom: number;
  seated: Set<Place>;
  /** When each open offer ends. They end in the order in which they were made. */
  offers: Map<Place, number>;
  queue: Place[];
};
type Place = {
  id: string;
  learner: Learner;
  group: Group;
  stage: Enrolment["status"];
  billed: number;
  returned: number;
  mark: Grade | null;
};

const MS_PER_HOUR = 3_600_000;
const MS_PER_DAY = 24 * MS_PER_HOUR;

class Rejection extends Error {
  readonly code: Problem["code"];
  constructor(code: Problem["code"]) {
    super(code);
    this.code = code;
  }
}

function ensure(condition: unknown, code: Problem["code"]): asserts condition {
  if (!condition) throw new Rejection(code);
}

function load<Value>(table: Map<string, Value>, key: string): Value {
  const value = table.get(key);
  ensure(value, "NOT_FOUND");
  return value;
}

const dayNumber = (date: string): number => new Date(`${date}T00:00:00Z`).getTime() / MS_PER_DAY;
const minutes = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
const weight = (mark: Grade): number => "FDCBA".indexOf(mark);
const cardNumber = (place: Place): string => place.learner.profile.studentId;
const balance = (learner: Learner): number => learner.ledger.reduce((cents, posting) => cents + posting.cents, 0);

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const semesters = new Map<string, Semester>();
    const catalogue = new Map<string, Course>();
    const learners = new Map<string, Learner>();
    const groups = new Map<string, Group>();
    const places = new Map<string, Place>();
    const receipts = new Map<string, Receipt>();
    let lastCrn = 40_210;
    let lastPlace = 0x5c1e_0000;

    const today = (): number => Math.floor(clock() / MS_PER_DAY);
    const freeSeats = (group: Group): number => group.seats - group.seated.size - group.offers.size;

    function promote(group: Group, from: number, most = Infinity): void {
      const cutOff = (group.semester.lastAdd + 1) * MS_PER_DAY;
      for (let made = 0; made < most && from < cutOff && freeSeats(group) > 0; made++) {
        const place = group.queue.shift();
        if (!place) return;
        const until = from + 48 * MS_PER_HOUR;
        place.stage = "offered";
        group.offers.set(place, until > cutOff && !has("offer-outlives-deadline") ? cutOff : until);
      }
    }
    function sweep(group: Group): void {
      // The iterator also visits the offers that `promote` adds on the way.
      for (const [place, until] of group.offers) {
        if (has("offer-open-at-expiry") ? clock() <= until : clock() < until) continue;
        group.offers.delete(place);
        place.stage = "expired";
        promote(group, has("offer-timed-from-sweep") ? clock() : until);
      }
      if (today() > group.semester.lastAdd) for (const place of group.queue.splice(0)) place.stage = "expired";
    }
    async function handle<Reply>(work: () => Reply | Promise<Reply>): Promise<Reply | Problem> {
      groups.forEach(sweep);
      try {
        return await work();
      } catch (error) {
        if (error instanceof Rejection) return { code: error.code };
        throw error;
      }
    }

    function placeView(place: Place): Enrolment {
      const until = place.group.offers.get(place);
      return {
        enrolmentId: place.id,
        studentId: cardNumber(place),
        crn: place.group.crn,
        status: place.stage,
        waitlistPosition: place.group.queue.indexOf(place) + 1 || null,
        offerExpiresAt: until === undefined ? null : new Date(until).toISOString(),
        chargedCents: place.billed,
        refundedCents: place.returned,
        grade: place.mark,
      };
    }
    function groupView(group: Group): Section {
      const roster = Array.from(group.seated, cardNumber);
      if (!has("roster-unsorted")) roster.sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)));
      return {
        crn: group.crn,
        termCode: group.semester.code,
        courseCode: group.subject,
        meeting: group.meeting,
        capacity: group.seats,
        waitlistCapacity: group.queueRoom,
        credits: group.units,
        tuitionCents: group.units * group.semester.rate,
        labFeeCents: group.lab,
        roster,
        offeredTo: Array.from(group.offers.keys(), cardNumber),
        waitlist: group.queue.map(cardNumber),
      };
    }

    function held(learner: Learner): boolean {
      let arrears = 0;
      for (const { cents, kind, semester } of learner.ledger)
        if (kind === "payment" || (semester && semester.lastDay < today())) arrears += cents;
      return arrears > 100_00;
    }
    function passes(learner: Learner): Set<string> {
      const codes = new Set<string>();
      for (const { mark, group } of learner.places)
        if (mark && (has("c-is-not-a-pass") ? weight(mark) > 2 : weight(mark) >= 2)) codes.add(group.subject);
      return codes;
    }
    function checkTimetable(learner: Learner, wanted: Group): void {
      for (const { stage, group } of learner.places) {
        if (stage !== "enrolled" || group.semester !== wanted.semester) continue;
        const both = [group.meeting, wanted.meeting];
        const days = both.flatMap((meeting) => meeting.days);
        if (new Set(days).size === days.length) continue;
        const gap =
          Math.max(...both.map(({ startsAt }) => minutes(startsAt))) -
          Math.min(...both.map(({ endsAt }) => minutes(endsAt)));
        ensure(has("back-to-back-clashes") ? gap > 0 : gap >= 0, "TIME_CONFLICT");
      }
    }
    function checkLoad(learner: Learner, wanted: Group): void {
      let spare = learner.profile.creditLimit - wanted.units;
      for (const { stage, group } of learner.places)
        if (stage === "enrolled" && (group.semester === wanted.semester || has("load-spans-terms")))
          spare -= group.units;
      ensure(has("credit-limit-exclusive") ? spare > 0 : spare >= 0, "CREDIT_LIMIT");
    }
    function seat(place: Place): void {
      const { group } = place;
      place.stage = "enrolled";
      place.billed = group.units * group.semester.rate + (has("lab-fee-not-charged") ? 0 : group.lab);
      place.learner.ledger.push({ cents: place.billed, kind: "fee", semester: group.semester });
      group.seated.add(place);
    }
    function refundDue({ group, billed }: Place): number {
      const daysLate = today() - group.semester.lastAdd;
      if (daysLate <= 0) return billed;
      if (daysLate > 14) return 0;
      const units = has("refund-at-catalogue-credits") ? load(catalogue, group.subject).credits : group.units;
      const half = (units * group.semester.rate) / 2;
      return has("half-refund-rounds-up") ? Math.round(half) : Math.trunc(half);
    }
    function standing(learner: Learner): { creditsEarned: number; gpa: string | null } {
      const latest = new Map<string, { group: Group; mark: Grade }>();
      for (const { id, group, mark } of learner.places) {
        const key = has("gpa-counts-every-attempt") ? id : group.subject;
        const rival = latest.get(key)?.group.semester.lastDay ?? -Infinity;
        if (mark && group.semester.lastDay >= rival) latest.set(key, { group, mark });
      }
      let attempted = 0;
      let quality = 0;
      let creditsEarned = 0;
      for (const { group, mark } of latest.values()) {
        attempted += group.units;
        quality += group.units * weight(mark);
        if (mark !== "F") creditsEarned += group.units;
      }
      if (attempted === 0) return { creditsEarned, gpa: null };
      const digits = String(Math.trunc((200 * quality + attempted) / (2 * attempted))).padStart(3, "0");
      return { creditsEarned, gpa: `${digits[0]}.${digits.slice(1)}` };
    }

    const registrar: Implementation = {
      createTerm: (term) =>
        handle(() => {
          ensure(!semesters.has(term.termCode) || has("term-overwritten"), "ALREADY_EXISTS");
          const semester: Semester = {
            code: term.termCode,
            lastAdd: dayNumber(term.addDeadline),
            lastWithdraw: dayNumber(term.withdrawDeadline),
            lastDay: dayNumber(term.endsOn),
            rate: term.tuitionPerCreditCents,
          };
          ensure(semester.lastAdd <= semester.lastWithdraw && semester.lastWithdraw < semester.lastDay, "INVALID");
          semesters.set(semester.code, semester);
          return term;
        }),
      putCourse: (course) =>
        handle(() => {
          if (!has("unknown-prerequisite")) for (const code of course.prerequisites) load(catalogue, code);
          const needed = new Set(course.prerequisites);
          for (const code of needed)
            for (const earlier of catalogue.get(code)?.prerequisites ?? []) needed.add(earlier);
          ensure(!needed.has(course.courseCode), "INVALID");
          catalogue.set(course.courseCode, course);
          return course;
        }),
      putStudent: (profile) => {
        const known = learners.get(profile.studentId);
        if (known) known.profile = profile;
        else learners.set(profile.studentId, { profile, places: [], ledger: [] });
        return profile;
      },
      openSection: ({ termCode, courseCode, meeting, capacity, waitlistCapacity }) =>
        handle(() => {
          const semester = load(semesters, termCode);
          const course = load(catalogue, courseCode);
          ensure(minutes(meeting.startsAt) < minutes(meeting.endsAt) || has("meeting-unchecked"), "INVALID");
          const group: Group = {
            crn: String(++lastCrn),
            semester,
            subject: courseCode,
            meeting,
            units: course.credits,
            lab: course.labFeeCents,
            seats: capacity,
            queueRoom: waitlistCapacity,
            seated: new Set(),
            offers: new Map(),
            queue: [],
          };
          groups.set(group.crn, group);
          return groupView(group);
        }),
      setCapacity: (crn, capacity) =>
        handle(() => {
          const group = load(groups, crn);
          ensure(
            capacity >= group.seated.size + (has("capacity-ignores-offers") ? 0 : group.offers.size),
            "SEATS_TAKEN",
          );
          group.seats = capacity;
          promote(group, clock(), has("one-offer-per-increase") ? 1 : Infinity);
          return groupView(group);
        }),
      enrol: (studentId, crn) =>
        handle(async () => {
          const learner = load(learners, studentId);
          const group = load(groups, crn);
          ensure(today() <= group.semester.lastAdd, "DEADLINE_PASSED");
          ensure(!held(learner), "FINANCIAL_HOLD");
          for (const { stage, group: other } of learner.places) {
            if (other.semester !== group.semester || other.subject !== group.subject) continue;
            const live = stage === "enrolled" || stage === "offered" || stage === "waitlisted";
            ensure(!live && !(stage === "expired" && has("expired-blocks-rejoining")), "ALREADY_REGISTERED");
          }
          const done = passes(learner);
          ensure(!done.has(group.subject), "ALREADY_PASSED");
          const { prerequisites } = load(catalogue, group.subject);
          const met = prerequisites.filter((code) => done.has(code)).length;
          ensure(met === prerequisites.length || (has("any-prerequisite") && met > 0), "PREREQUISITE_MISSING");
          checkTimetable(learner, group);
          checkLoad(learner, group);
          const hasSeat = freeSeats(group) > 0;
          ensure(hasSeat || group.queue.length < group.queueRoom, "SECTION_FULL");
          await roundTrip();
          const id = `${(++lastPlace).toString(16)}-7b2d-4e19-a6c4-91f03d58be27`;
          const place: Place = { id, learner, group, stage: "waitlisted", billed: 0, returned: 0, mark: null };
          places.set(id, place);
          learner.places.push(place);
          if (hasSeat) seat(place);
          else group.queue.push(place);
          return placeView(place);
        }),
      acceptOffer: (enrolmentId) =>
        handle(() => {
          const place = load(places, enrolmentId);
          const { learner, group } = place;
          ensure(group.offers.has(place), "WRONG_STATUS");
          checkTimetable(learner, group);
          if (!has("accept-skips-credit-limit")) checkLoad(learner, group);
          group.offers.delete(place);
          seat(place);
          return placeView(place);
        }),
      drop: (enrolmentId) =>
        handle(async () => {
          const place = load(places, enrolmentId);
          const { learner, group, stage } = place;
          if (stage === "waitlisted" || stage === "offered") {
            place.stage = "cancelled";
            group.queue = group.queue.filter((other) => other !== place);
            if (group.offers.delete(place) && !has("declined-offer-not-passed")) promote(group, clock());
            return placeView(place);
          }
          ensure(stage === "enrolled" || (stage === "dropped" && has("dropped-again")), "WRONG_STATUS");
          const { semester } = group;
          const date = today();
          ensure(
            has("withdraw-deadline-day") ? date < semester.lastWithdraw : date <= semester.lastWithdraw,
            "DEADLINE_PASSED",
          );
          const cents = refundDue(place);
          await roundTrip();
          place.stage = date > semester.lastAdd ? "withdrawn" : "dropped";
          place.returned += cents;
          learner.ledger.push({ cents: -cents, kind: "fee", semester: has("hold-ignores-refunds") ? null : semester });
          group.seated.delete(place);
          promote(group, clock());
          return placeView(place);
        }),
      postGrade: (enrolmentId, grade) =>
        handle(() => {
          const place = load(places, enrolmentId);
          ensure(place.group.seated.has(place), "WRONG_STATUS");
          const daysSince = today() - place.group.semester.lastDay;
          ensure(daysSince >= 0 || has("graded-early"), "TOO_EARLY");
          ensure(!place.mark || daysSince <= 30, "DEADLINE_PASSED");
          place.stage = "completed";
          place.mark = grade;
          return placeView(place);
        }),
      recordPayment: ({ studentId, reference, amountCents }) =>
        handle(async () => {
          const learner = load(learners, studentId);
          const earlier = receipts.get(reference);
          if (earlier) {
            ensure(earlier.studentId === studentId && earlier.amountCents === amountCents, "REFERENCE_USED");
            return earlier;
          }
          ensure(amountCents <= balance(learner) || has("overpayment-taken"), "OVERPAYMENT");
          await roundTrip();
          learner.ledger.push({ cents: -amountCents, kind: "payment", semester: null });
          const receipt: Receipt = { studentId, reference, amountCents, balanceAfterCents: balance(learner) };
          receipts.set(reference, receipt);
          return receipt;
        }),
      getSection: (crn) => handle(() => groupView(load(groups, crn))),
      getStudent: (studentId) =>
        handle(() => {
          const learner = load(learners, studentId);
          return {
            student: learner.profile,
            enrolments: learner.places.map(placeView),
            ...standing(learner),
            balanceCents: balance(learner),
            onHold: held(learner),
          };
        }),
    };
    return withLock(registrar, {
      enrol: has("enrol-locks-student")
        ? (studentId) => studentId
        : has("enrol-locks-section") && ((_studentId, crn) => crn),
      drop: has("drop-unlocked"),
      recordPayment: has("payment-unlocked"),
    });
  };
