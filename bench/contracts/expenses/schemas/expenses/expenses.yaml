$defs:
  Email: { type: string, format: email, maxLength: 254 }
  CostCentre: { type: string, pattern: "^CC-[0-9]{4}$" }
  ClaimId: { type: string, pattern: "^clm_[0-9a-z]{8,24}$" }
  AdvanceId: { type: string, pattern: "^adv_[0-9a-z]{8,24}$" }
  Receipt: { type: string, pattern: "^[A-Z0-9][A-Z0-9-]{3,31}$", description: The number on the receipt. }
  IdempotencyKey: { type: string, format: uuid }
  Amount: { type: string, pattern: "^(0|[1-9][0-9]{0,6})\\.[0-9]{2}$", description: Euros., examples: ["42.50"] }
  Sum: { type: string, pattern: "^(0|[1-9][0-9]*)\\.[0-9]{2}$", description: Euros. }
  Day: { type: string, format: date, description: A day in UTC. }
  Instant: { type: string, format: date-time }
  LineNo: { type: integer, minimum: 1 }
  Text: { type: string, minLength: 1, maxLength: 200 }
  Problem:
    type: object
    properties:
      error: { enum: [not_found, wrong_status, forbidden, invalid, over_limit, over_budget, duplicate, too_late] }
    required: [error]
    additionalProperties: false
  Employee:
    type: object
    properties:
      email: { $ref: "#/$defs/Email" }
      manager: { oneOf: [{ $ref: "#/$defs/Email" }, { type: "null" }] }
      approvalLimit: { $ref: "#/$defs/Amount" }
    required: [email, manager, approvalLimit]
    additionalProperties: false
  Budget:
    type: object
    properties:
      costCentre: { $ref: "#/$defs/CostCentre" }
      amount: { $ref: "#/$defs/Sum" }
      committed: { $ref: "#/$defs/Sum" }
      spent: { $ref: "#/$defs/Sum" }
    required: [costCentre, amount, committed, spent]
    additionalProperties: false
  Line:
    type: object
    properties:
      lineNo: { $ref: "#/$defs/LineNo" }
      category: { enum: [meals, lodging, travel, supplies, mileage] }
      spentOn: { $ref: "#/$defs/Day" }
      amount: { $ref: "#/$defs/Sum" }
      receipt: { oneOf: [{ $ref: "#/$defs/Receipt" }, { type: "null" }] }
    required: [lineNo, category, spentOn, amount, receipt]
    additionalProperties: false
  Payment:
    type: object
    properties:
      idempotencyKey: { $ref: "#/$defs/IdempotencyKey" }
      transferred: { $ref: "#/$defs/Sum" }
      offset: { $ref: "#/$defs/Sum" }
      paidAt: { $ref: "#/$defs/Instant" }
    required: [idempotencyKey, transferred, offset, paidAt]
    additionalProperties: false
  Claim:
    type: object
    properties:
      id: { $ref: "#/$defs/ClaimId" }
      claimant: { $ref: "#/$defs/Email" }
      costCentre: { $ref: "#/$defs/CostCentre" }
      title: { $ref: "#/$defs/Text" }
      status: { enum: [draft, submitted, approved, rejected, paid] }
      lines: { type: array, items: { $ref: "#/$defs/Line" } }
      total: { $ref: "#/$defs/Sum" }
      awaiting: { oneOf: [{ $ref: "#/$defs/Email" }, { type: "null" }] }
      signedBy: { type: array, items: { $ref: "#/$defs/Email" } }
      payment: { oneOf: [{ $ref: "#/$defs/Payment" }, { type: "null" }] }
    required: [id, claimant, costCentre, title, status, lines, total, awaiting, signedBy, payment]
    additionalProperties: false
  Advance:
    type: object
    properties:
      id: { $ref: "#/$defs/AdvanceId" }
      employee: { $ref: "#/$defs/Email" }
      amount: { $ref: "#/$defs/Sum" }
      outstanding: { $ref: "#/$defs/Sum" }
      dueOn: { $ref: "#/$defs/Day" }
    required: [id, employee, amount, outstanding, dueOn]
    additionalProperties: false
  Account:
    type: object
    properties:
      employee: { $ref: "#/$defs/Email" }
      advances: { type: array, items: { $ref: "#/$defs/Advance" } }
    required: [employee, advances]
    additionalProperties: false
  BudgetChange:
    type: object
    properties:
      costCentre: { $ref: "#/$defs/CostCentre" }
      amount: { $ref: "#/$defs/Amount" }
    required: [costCentre, amount]
    additionalProperties: false
  NewClaim:
    type: object
    properties:
      claimant: { $ref: "#/$defs/Email" }
      costCentre: { $ref: "#/$defs/CostCentre" }
      title: { $ref: "#/$defs/Text" }
    required: [claimant, costCentre, title]
    additionalProperties: false
  NewExpense:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
      category: { enum: [meals, lodging, travel, supplies] }
      spentOn: { $ref: "#/$defs/Day" }
      amount: { $ref: "#/$defs/Amount" }
      receipt: { $ref: "#/$defs/Receipt" }
    required: [claimId, category, spentOn, amount]
    additionalProperties: false
  NewMileage:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
      spentOn: { $ref: "#/$defs/Day" }
      km: { type: integer, minimum: 1, maximum: 2000 }
    required: [claimId, spentOn, km]
    additionalProperties: false
  ForLine:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
      lineNo: { $ref: "#/$defs/LineNo" }
    required: [claimId, lineNo]
    additionalProperties: false
  ForClaim:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
    required: [claimId]
    additionalProperties: false
  Decision:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
      approver: { $ref: "#/$defs/Email" }
    required: [claimId, approver]
    additionalProperties: false
  NewAdvance:
    type: object
    properties:
      employee: { $ref: "#/$defs/Email" }
      amount: { $ref: "#/$defs/Amount" }
    required: [employee, amount]
    additionalProperties: false
  Repayment:
    type: object
    properties:
      advanceId: { $ref: "#/$defs/AdvanceId" }
      amount: { $ref: "#/$defs/Amount" }
    required: [advanceId, amount]
    additionalProperties: false
  PaymentOrder:
    type: object
    properties:
      claimId: { $ref: "#/$defs/ClaimId" }
      idempotencyKey: { $ref: "#/$defs/IdempotencyKey" }
    required: [claimId, idempotencyKey]
    additionalProperties: false
  ForBudget:
    type: object
    properties:
      costCentre: { $ref: "#/$defs/CostCentre" }
    required: [costCentre]
    additionalProperties: false
  ForEmployee:
    type: object
    properties:
      employee: { $ref: "#/$defs/Email" }
    required: [employee]
    additionalProperties: false
  EmployeeReply: { oneOf: [{ $ref: "#/$defs/Employee" }, { $ref: "#/$defs/Problem" }] }
  BudgetReply: { oneOf: [{ $ref: "#/$defs/Budget" }, { $ref: "#/$defs/Problem" }] }
  ClaimReply: { oneOf: [{ $ref: "#/$defs/Claim" }, { $ref: "#/$defs/Problem" }] }
  AdvanceReply: { oneOf: [{ $ref: "#/$defs/Advance" }, { $ref: "#/$defs/Problem" }] }
  AccountReply: { oneOf: [{ $ref: "#/$defs/Account" }, { $ref: "#/$defs/Problem" }] }
