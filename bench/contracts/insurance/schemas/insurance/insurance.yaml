$defs:
  CustomerId: { type: string, pattern: "^C[0-9]{7}$", examples: ["C0048213"] }
  PropertyRef:
    { type: string, pattern: "^[1-9][0-9]{7,11}$", description: The address's number in the national register. }
  QuoteId: { type: string, format: uuid }
  PolicyNumber: { type: string, pattern: "^HOM-[0-9]{8}$" }
  ClaimNumber: { type: string, pattern: "^CLM-[0-9]{8}$" }
  StaffId:
    { type: string, pattern: "^[a-z][a-z0-9.]{2,19}$", description: A claims handler's login., examples: ["j.okafor"] }
  BankReference: { type: string, pattern: "^[A-Z0-9]{6,18}$", description: The bank's reference for a transfer. }
  Pence: { type: integer, minimum: 0 }
  Amount: { type: integer, minimum: 1, maximum: 100000000, description: Pence. }
  SumInsured: { type: integer, minimum: 500000, maximum: 100000000, description: Pence. }
  Deductible: { type: integer, enum: [25000, 50000, 100000], description: Pence that the customer bears of each loss. }
  Version: { type: integer, minimum: 1, description: Rises by one with each endorsement. }
  CalendarDate: { type: string, format: date, description: A day in UTC. }
  Timestamp: { type: string, format: date-time }
  Plan: { enum: [annual, quarterly] }
  Peril: { enum: [fire, storm, escape_of_water, theft, flood] }
  DenialReason: { enum: [exclusion, no_evidence, fraud, withdrawn] }
  PolicyStatus: { enum: [scheduled, active, lapsed, terminated, expired, cancelled] }
  ClaimStatus: { enum: [filed, assessed, approved, paid, denied, closed] }
  ErrorCode:
    enum:
      - NOT_FOUND
      - INVALID_DATE
      - RISK_DECLINED
      - ALREADY_BOUND
      - QUOTE_EXPIRED
      - ALREADY_INSURED
      - REFERENCE_REUSED
      - NOT_IN_FORCE
      - AMOUNT_TOO_HIGH
      - PREMIUM_IN_ARREARS
      - VERSION_CONFLICT
      - REPORTED_LATE
      - NOT_COVERED
      - DUPLICATE_CLAIM
      - INVALID_STATUS
      - SAME_HANDLER
      - LIMIT_EXHAUSTED
  Failure:
    type: object
    properties:
      code: { $ref: "#/$defs/ErrorCode" }
    required: [code]
    additionalProperties: false
  Quote:
    type: object
    properties:
      quoteId: { $ref: "#/$defs/QuoteId" }
      customerId: { $ref: "#/$defs/CustomerId" }
      propertyRef: { $ref: "#/$defs/PropertyRef" }
      sumInsured: { $ref: "#/$defs/SumInsured" }
      deductible: { $ref: "#/$defs/Deductible" }
      floodCover: { type: boolean }
      plan: { $ref: "#/$defs/Plan" }
      startDate: { $ref: "#/$defs/CalendarDate" }
      annualPremium: { $ref: "#/$defs/Pence" }
      expiresAt: { $ref: "#/$defs/Timestamp" }
    required:
      [quoteId, customerId, propertyRef, sumInsured, deductible, floodCover, plan, startDate, annualPremium, expiresAt]
    additionalProperties: false
  Invoice:
    type: object
    properties:
      dueOn: { $ref: "#/$defs/CalendarDate" }
      amount: { $ref: "#/$defs/Pence" }
      paid: { $ref: "#/$defs/Pence" }
    required: [dueOn, amount, paid]
    additionalProperties: false
  Lapse:
    description: There is no cover from the first day until the day before the second.
    type: object
    properties:
      lapsedOn: { $ref: "#/$defs/CalendarDate" }
      reinstatedOn: { $ref: "#/$defs/CalendarDate" }
    required: [lapsedOn, reinstatedOn]
    additionalProperties: false
  Cancellation:
    description: There is no cover from the effective day on.
    type: object
    properties:
      effectiveOn: { $ref: "#/$defs/CalendarDate" }
      refund: { $ref: "#/$defs/Pence" }
    required: [effectiveOn, refund]
    additionalProperties: false
  Policy:
    description: The end date is the first day without cover. Invoices are listed by due date, then by age.
    type: object
    properties:
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
      version: { $ref: "#/$defs/Version" }
      status: { $ref: "#/$defs/PolicyStatus" }
      customerId: { $ref: "#/$defs/CustomerId" }
      propertyRef: { $ref: "#/$defs/PropertyRef" }
      sumInsured: { $ref: "#/$defs/SumInsured" }
      deductible: { $ref: "#/$defs/Deductible" }
      floodCover: { type: boolean }
      plan: { $ref: "#/$defs/Plan" }
      startDate: { $ref: "#/$defs/CalendarDate" }
      endDate: { $ref: "#/$defs/CalendarDate" }
      annualPremium: { $ref: "#/$defs/Pence" }
      invoices: { type: array, items: { $ref: "#/$defs/Invoice" } }
      outstanding: { $ref: "#/$defs/Pence" }
      refunded: { $ref: "#/$defs/Pence" }
      lapses: { type: array, items: { $ref: "#/$defs/Lapse" } }
      cancellation: { oneOf: [{ $ref: "#/$defs/Cancellation" }, { type: "null" }] }
    required:
      [
        policyNumber,
        version,
        status,
        customerId,
        propertyRef,
        sumInsured,
        deductible,
        floodCover,
        plan,
        startDate,
        endDate,
        annualPremium,
        invoices,
        outstanding,
        refunded,
        lapses,
        cancellation,
      ]
    additionalProperties: false
  Assessment:
    type: object
    properties:
      adjuster: { $ref: "#/$defs/StaffId" }
      assessedLoss: { $ref: "#/$defs/Amount" }
    required: [adjuster, assessedLoss]
    additionalProperties: false
  Payout:
    type: object
    properties:
      paidOn: { $ref: "#/$defs/CalendarDate" }
      transferred: { $ref: "#/$defs/Pence" }
      premiumSetOff: { $ref: "#/$defs/Pence" }
    required: [paidOn, transferred, premiumSetOff]
    additionalProperties: false
  Claim:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
      status: { $ref: "#/$defs/ClaimStatus" }
      peril: { $ref: "#/$defs/Peril" }
      lossDate: { $ref: "#/$defs/CalendarDate" }
      claimedLoss: { $ref: "#/$defs/Amount" }
      assessment: { oneOf: [{ $ref: "#/$defs/Assessment" }, { type: "null" }] }
      approvedBy: { type: array, items: { $ref: "#/$defs/StaffId" } }
      settlement: { oneOf: [{ $ref: "#/$defs/Pence" }, { type: "null" }] }
      denialReason: { oneOf: [{ $ref: "#/$defs/DenialReason" }, { type: "null" }] }
      payout: { oneOf: [{ $ref: "#/$defs/Payout" }, { type: "null" }] }
      recoveredForCustomer: { $ref: "#/$defs/Pence" }
      recoveredForInsurer: { $ref: "#/$defs/Pence" }
    required:
      [
        claimNumber,
        policyNumber,
        status,
        peril,
        lossDate,
        claimedLoss,
        assessment,
        approvedBy,
        settlement,
        denialReason,
        payout,
        recoveredForCustomer,
        recoveredForInsurer,
      ]
    additionalProperties: false
  QuoteRequest:
    type: object
    properties:
      customerId: { $ref: "#/$defs/CustomerId" }
      propertyRef: { $ref: "#/$defs/PropertyRef" }
      sumInsured: { $ref: "#/$defs/SumInsured" }
      deductible: { $ref: "#/$defs/Deductible" }
      floodCover: { type: boolean }
      plan: { $ref: "#/$defs/Plan" }
      startDate: { $ref: "#/$defs/CalendarDate" }
    required: [customerId, propertyRef, sumInsured, deductible, floodCover, plan, startDate]
    additionalProperties: false
  BindRequest:
    type: object
    properties:
      quoteId: { $ref: "#/$defs/QuoteId" }
    required: [quoteId]
    additionalProperties: false
  PremiumPayment:
    type: object
    properties:
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
      amount: { $ref: "#/$defs/Amount" }
      reference: { $ref: "#/$defs/BankReference" }
    required: [policyNumber, amount, reference]
    additionalProperties: false
  EndorsementRequest:
    type: object
    properties:
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
      expectedVersion: { $ref: "#/$defs/Version" }
      sumInsured: { $ref: "#/$defs/SumInsured" }
    required: [policyNumber, expectedVersion, sumInsured]
    additionalProperties: false
  PolicyRequest:
    type: object
    properties:
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
    required: [policyNumber]
    additionalProperties: false
  LossNotice:
    type: object
    properties:
      policyNumber: { $ref: "#/$defs/PolicyNumber" }
      peril: { $ref: "#/$defs/Peril" }
      lossDate: { $ref: "#/$defs/CalendarDate" }
      claimedLoss: { $ref: "#/$defs/Amount" }
    required: [policyNumber, peril, lossDate, claimedLoss]
    additionalProperties: false
  AssessmentRequest:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      adjuster: { $ref: "#/$defs/StaffId" }
      assessedLoss: { $ref: "#/$defs/Amount" }
    required: [claimNumber, adjuster, assessedLoss]
    additionalProperties: false
  ApprovalRequest:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      approver: { $ref: "#/$defs/StaffId" }
    required: [claimNumber, approver]
    additionalProperties: false
  DenialRequest:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      reason: { $ref: "#/$defs/DenialReason" }
    required: [claimNumber, reason]
    additionalProperties: false
  RecoveryRequest:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      amount: { $ref: "#/$defs/Amount" }
    required: [claimNumber, amount]
    additionalProperties: false
  ClaimRequest:
    type: object
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
    required: [claimNumber]
    additionalProperties: false
  QuoteResult: { oneOf: [{ $ref: "#/$defs/Quote" }, { $ref: "#/$defs/Failure" }] }
  PolicyResult: { oneOf: [{ $ref: "#/$defs/Policy" }, { $ref: "#/$defs/Failure" }] }
  ClaimResult: { oneOf: [{ $ref: "#/$defs/Claim" }, { $ref: "#/$defs/Failure" }] }
