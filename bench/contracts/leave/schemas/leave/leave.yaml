$defs:
  TeamId: { type: string, pattern: "^[a-z][a-z0-9-]{0,23}$" }
  EmployeeId: { type: string, pattern: "^[a-z][a-z0-9-]{0,23}$" }
  LeaveId: { type: string, minLength: 1, maxLength: 64 }
  Day: { type: string, format: date }
  Cover: { type: integer, minimum: 0, maximum: 10 }
  MonthlyDays: { type: integer, minimum: 0, maximum: 4 }
  Days: { type: integer, minimum: 1, maximum: 10 }
  Hire:
    type: object
    properties:
      id: { $ref: "#/$defs/EmployeeId" }
      team: { $ref: "#/$defs/TeamId" }
      role: { enum: [staff, manager] }
      openingDays: { type: integer, minimum: 0, maximum: 30 }
      monthlyDays: { $ref: "#/$defs/MonthlyDays" }
    required: [id, team, role, openingDays, monthlyDays]
    additionalProperties: false
  Leave:
    type: object
    properties:
      id: { $ref: "#/$defs/LeaveId" }
      employee: { $ref: "#/$defs/EmployeeId" }
      from: { $ref: "#/$defs/Day" }
      to: { $ref: "#/$defs/Day" }
      status: { enum: [pending, approved, rejected, cancelled] }
      charged: { type: integer, minimum: 0 }
      standIn: { oneOf: [{ $ref: "#/$defs/EmployeeId" }, { type: "null" }] }
    required: [id, employee, from, to, status, charged, standIn]
    additionalProperties: false
  Allowance:
    type: object
    properties:
      available: { type: integer, minimum: 0 }
      soldThisYear: { type: integer, minimum: 0 }
    required: [available, soldThisYear]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      error:
        enum:
          - exists
          - not-found
          - bad-dates
          - clash
          - no-working-days
          - insufficient
          - wrong-status
          - forbidden
          - too-late
          - short-staffed
          - has-stand-in
          - same-team
          - over-limit
    required: [error]
    additionalProperties: false
  Done: { oneOf: [{ type: "null" }, { $ref: "#/$defs/Refusal" }] }
  LeaveReply: { oneOf: [{ $ref: "#/$defs/Leave" }, { $ref: "#/$defs/Refusal" }] }
  AllowanceReply: { oneOf: [{ $ref: "#/$defs/Allowance" }, { $ref: "#/$defs/Refusal" }] }
  RotaReply: { oneOf: [{ type: array, items: { $ref: "#/$defs/EmployeeId" } }, { $ref: "#/$defs/Refusal" }] }
