$defs:
  TermCode: { type: string, pattern: "^20[0-9]{2}(SP|SU|FA)$", examples: ["2026FA"] }
  CourseCode: { type: string, pattern: "^[A-Z]{3,4}-[1-4][0-9]{2}$", examples: ["MATH-101"] }
  StudentId: { type: string, pattern: "^S[0-9]{7}$", description: The number on the student's card. }
  Crn: { type: string, pattern: "^[1-9][0-9]{4}$", description: A section's course reference number. }
  EnrolmentId: { type: string, format: uuid }
  PaymentReference: { type: string, pattern: "^[A-Za-z0-9_-]{6,40}$", description: Issued by the payment provider. }
  Day: { type: string, format: date, description: A day in UTC. A deadline includes its whole day. }
  Instant: { type: string, format: date-time }
  TimeOfDay: { type: string, pattern: "^([01][0-9]|2[0-3]):[0-5][0-9]$", examples: ["09:30"] }
  Weekday: { enum: [mon, tue, wed, thu, fri] }
  Credits: { type: integer, minimum: 1, maximum: 6 }
  CreditLimit: { type: integer, minimum: 1, maximum: 24, description: The most credits that a student takes in a term. }
  Capacity: { type: integer, minimum: 1, maximum: 300 }
  WaitlistCapacity: { type: integer, minimum: 0, maximum: 30 }
  Price: { type: integer, minimum: 0, maximum: 100000, description: Cents. }
  Cents: { type: integer, minimum: 0 }
  PaymentAmount: { type: integer, minimum: 1, maximum: 5000000, description: Cents. }
  Balance: { type: integer, description: Cents owed. A refund can make it negative. }
  Grade: { enum: [A, B, C, D, F] }
  Problem:
    type: object
    properties:
      code:
        {
          enum:
            [
              NOT_FOUND,
              INVALID,
              ALREADY_EXISTS,
              WRONG_STATUS,
              TOO_EARLY,
              DEADLINE_PASSED,
              SEATS_TAKEN,
              FINANCIAL_HOLD,
              ALREADY_REGISTERED,
              ALREADY_PASSED,
              PREREQUISITE_MISSING,
              TIME_CONFLICT,
              CREDIT_LIMIT,
              SECTION_FULL,
              REFERENCE_USED,
              OVERPAYMENT,
            ],
        }
    required: [code]
    additionalProperties: false
  Term:
    type: object
    properties:
      termCode: { $ref: "#/$defs/TermCode" }
      addDeadline: { $ref: "#/$defs/Day" }
      withdrawDeadline: { $ref: "#/$defs/Day" }
      endsOn: { $ref: "#/$defs/Day" }
      tuitionPerCreditCents: { $ref: "#/$defs/Price" }
    required: [termCode, addDeadline, withdrawDeadline, endsOn, tuitionPerCreditCents]
    additionalProperties: false
  Course:
    type: object
    properties:
      courseCode: { $ref: "#/$defs/CourseCode" }
      title: { type: string, minLength: 1, maxLength: 120 }
      credits: { $ref: "#/$defs/Credits" }
      labFeeCents: { $ref: "#/$defs/Price" }
      prerequisites: { type: array, items: { $ref: "#/$defs/CourseCode" }, maxItems: 4, uniqueItems: true }
    required: [courseCode, title, credits, labFeeCents, prerequisites]
    additionalProperties: false
  Student:
    type: object
    properties:
      studentId: { $ref: "#/$defs/StudentId" }
      name: { type: string, minLength: 1, maxLength: 100 }
      creditLimit: { $ref: "#/$defs/CreditLimit" }
    required: [studentId, name, creditLimit]
    additionalProperties: false
  Meeting:
    type: object
    properties:
      days: { type: array, items: { $ref: "#/$defs/Weekday" }, minItems: 1, maxItems: 5, uniqueItems: true }
      startsAt: { $ref: "#/$defs/TimeOfDay" }
      endsAt: { $ref: "#/$defs/TimeOfDay" }
    required: [days, startsAt, endsAt]
    additionalProperties: false
  NewSection:
    type: object
    properties:
      termCode: { $ref: "#/$defs/TermCode" }
      courseCode: { $ref: "#/$defs/CourseCode" }
      meeting: { $ref: "#/$defs/Meeting" }
      capacity: { $ref: "#/$defs/Capacity" }
      waitlistCapacity: { $ref: "#/$defs/WaitlistCapacity" }
    required: [termCode, courseCode, meeting, capacity, waitlistCapacity]
    additionalProperties: false
  Section:
    type: object
    properties:
      crn: { $ref: "#/$defs/Crn" }
      termCode: { $ref: "#/$defs/TermCode" }
      courseCode: { $ref: "#/$defs/CourseCode" }
      meeting: { $ref: "#/$defs/Meeting" }
      capacity: { $ref: "#/$defs/Capacity" }
      waitlistCapacity: { $ref: "#/$defs/WaitlistCapacity" }
      credits: { $ref: "#/$defs/Credits" }
      tuitionCents: { $ref: "#/$defs/Cents" }
      labFeeCents: { $ref: "#/$defs/Price" }
      roster: { type: array, items: { $ref: "#/$defs/StudentId" } }
      offeredTo: { type: array, items: { $ref: "#/$defs/StudentId" } }
      waitlist: { type: array, items: { $ref: "#/$defs/StudentId" } }
    required:
      [
        crn,
        termCode,
        courseCode,
        meeting,
        capacity,
        waitlistCapacity,
        credits,
        tuitionCents,
        labFeeCents,
        roster,
        offeredTo,
        waitlist,
      ]
    additionalProperties: false
  Enrolment:
    type: object
    properties:
      enrolmentId: { $ref: "#/$defs/EnrolmentId" }
      studentId: { $ref: "#/$defs/StudentId" }
      crn: { $ref: "#/$defs/Crn" }
      status: { enum: [waitlisted, offered, expired, cancelled, enrolled, dropped, withdrawn, completed] }
      waitlistPosition: { type: [integer, "null"], minimum: 1 }
      offerExpiresAt: { oneOf: [{ $ref: "#/$defs/Instant" }, { type: "null" }] }
      chargedCents: { $ref: "#/$defs/Cents" }
      refundedCents: { $ref: "#/$defs/Cents" }
      grade: { oneOf: [{ $ref: "#/$defs/Grade" }, { type: "null" }] }
    required:
      [enrolmentId, studentId, crn, status, waitlistPosition, offerExpiresAt, chargedCents, refundedCents, grade]
    additionalProperties: false
  Payment:
    type: object
    properties:
      studentId: { $ref: "#/$defs/StudentId" }
      reference: { $ref: "#/$defs/PaymentReference" }
      amountCents: { $ref: "#/$defs/PaymentAmount" }
    required: [studentId, reference, amountCents]
    additionalProperties: false
  Receipt:
    type: object
    properties:
      studentId: { $ref: "#/$defs/StudentId" }
      reference: { $ref: "#/$defs/PaymentReference" }
      amountCents: { $ref: "#/$defs/PaymentAmount" }
      balanceAfterCents: { $ref: "#/$defs/Balance" }
    required: [studentId, reference, amountCents, balanceAfterCents]
    additionalProperties: false
  StudentRecord:
    type: object
    properties:
      student: { $ref: "#/$defs/Student" }
      enrolments: { type: array, items: { $ref: "#/$defs/Enrolment" } }
      creditsEarned: { type: integer, minimum: 0 }
      gpa: { type: [string, "null"], pattern: "^[0-4]\\.[0-9]{2}$" }
      balanceCents: { $ref: "#/$defs/Balance" }
      onHold: { type: boolean }
    required: [student, enrolments, creditsEarned, gpa, balanceCents, onHold]
    additionalProperties: false
  TermReply: { oneOf: [{ $ref: "#/$defs/Term" }, { $ref: "#/$defs/Problem" }] }
  CourseReply: { oneOf: [{ $ref: "#/$defs/Course" }, { $ref: "#/$defs/Problem" }] }
  SectionReply: { oneOf: [{ $ref: "#/$defs/Section" }, { $ref: "#/$defs/Problem" }] }
  EnrolmentReply: { oneOf: [{ $ref: "#/$defs/Enrolment" }, { $ref: "#/$defs/Problem" }] }
  ReceiptReply: { oneOf: [{ $ref: "#/$defs/Receipt" }, { $ref: "#/$defs/Problem" }] }
  StudentRecordReply: { oneOf: [{ $ref: "#/$defs/StudentRecord" }, { $ref: "#/$defs/Problem" }] }
