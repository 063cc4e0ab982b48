$defs:
  PatientId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  PrescriptionId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  FillId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  BatchCode: { type: string, pattern: "^[A-Z0-9]{3,10}$" }
  Drug: { enum: [amoxicillin, ibuprofen, warfarin, morphine, oxycodone] }
  Tablets: { type: integer, minimum: 1, maximum: 120 }
  PerDay: { type: integer, minimum: 1, maximum: 8 }
  StockCount: { type: integer, minimum: 1, maximum: 500 }
  Instant: { type: integer, minimum: 0 }
  Allergies: { type: array, items: { $ref: "#/$defs/Drug" }, uniqueItems: true, maxItems: 3 }
  Order:
    type: object
    properties:
      patient: { $ref: "#/$defs/PatientId" }
      drug: { $ref: "#/$defs/Drug" }
      quantity: { $ref: "#/$defs/Tablets" }
      perDay: { $ref: "#/$defs/PerDay" }
      refills: { type: integer, minimum: 0, maximum: 5 }
      validDays: { type: integer, minimum: 1, maximum: 180 }
      overrideReason: { type: string, minLength: 1, maxLength: 200 }
    required: [patient, drug, quantity, perDay, refills, validDays]
    additionalProperties: false
  Delivery:
    type: object
    properties:
      code: { $ref: "#/$defs/BatchCode" }
      drug: { $ref: "#/$defs/Drug" }
      tablets: { $ref: "#/$defs/StockCount" }
      expiresAt: { type: integer, minimum: 0, maximum: 4102444800000 }
    required: [code, drug, tablets, expiresAt]
    additionalProperties: false
  FillQuery:
    type: object
    properties:
      patient: { $ref: "#/$defs/PatientId" }
      limit: { type: integer, minimum: 1, maximum: 20 }
      drug: { $ref: "#/$defs/Drug" }
      cursor: { $ref: "#/$defs/FillId" }
    required: [patient, limit]
    additionalProperties: false
  Patient:
    type: object
    properties:
      id: { $ref: "#/$defs/PatientId" }
      allergies: { type: array, items: { $ref: "#/$defs/Drug" } }
      charged: { type: integer }
    required: [id, allergies, charged]
    additionalProperties: false
  Prescription:
    type: object
    properties:
      id: { $ref: "#/$defs/PrescriptionId" }
      patient: { $ref: "#/$defs/PatientId" }
      drug: { $ref: "#/$defs/Drug" }
      quantity: { $ref: "#/$defs/Tablets" }
      perDay: { $ref: "#/$defs/PerDay" }
      remaining: { type: integer }
      expiresAt: { $ref: "#/$defs/Instant" }
      status: { enum: [active, held, finished, expired, cancelled, replaced] }
    required: [id, patient, drug, quantity, perDay, remaining, expiresAt, status]
    additionalProperties: false
  Batch:
    type: object
    properties:
      code: { $ref: "#/$defs/BatchCode" }
      drug: { $ref: "#/$defs/Drug" }
      onShelf: { type: integer }
      expiresAt: { $ref: "#/$defs/Instant" }
      recalled: { type: boolean }
    required: [code, drug, onShelf, expiresAt, recalled]
    additionalProperties: false
  BatchPick:
    type: object
    properties:
      batch: { $ref: "#/$defs/BatchCode" }
      tablets: { $ref: "#/$defs/Tablets" }
    required: [batch, tablets]
    additionalProperties: false
  Fill:
    type: object
    properties:
      id: { $ref: "#/$defs/FillId" }
      number: { type: integer, minimum: 1 }
      prescription: { $ref: "#/$defs/PrescriptionId" }
      tablets: { $ref: "#/$defs/Tablets" }
      picks: { type: array, items: { $ref: "#/$defs/BatchPick" } }
      status: { enum: [ready, collected, returned, lapsed, void] }
      collectBy: { $ref: "#/$defs/Instant" }
      charge: { type: integer, minimum: 0 }
      nextFillAt: { oneOf: [{ $ref: "#/$defs/Instant" }, { type: "null" }] }
    required: [id, number, prescription, tablets, picks, status, collectBy, charge, nextFillAt]
    additionalProperties: false
  Recall:
    type: object
    properties:
      voided: { type: array, items: { $ref: "#/$defs/FillId" } }
      notify: { type: array, items: { $ref: "#/$defs/FillId" } }
    required: [voided, notify]
    additionalProperties: false
  Stock:
    type: object
    properties:
      usable: { type: integer }
      batches: { type: array, items: { $ref: "#/$defs/Batch" } }
    required: [usable, batches]
    additionalProperties: false
  FillPage:
    type: object
    properties:
      fills: { type: array, items: { $ref: "#/$defs/Fill" } }
      nextCursor: { $ref: "#/$defs/FillId" }
    required: [fills]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      error:
        {
          enum:
            [
              not_found,
              exists,
              allergy,
              duplicate,
              interaction,
              controlled,
              dose,
              wrong_status,
              on_hold,
              waiting,
              too_many,
              too_soon,
              too_late,
              out_of_stock,
            ],
        }
    required: [error]
    additionalProperties: false
  PatientReply: { oneOf: [{ $ref: "#/$defs/Patient" }, { $ref: "#/$defs/Refusal" }] }
  PrescriptionReply: { oneOf: [{ $ref: "#/$defs/Prescription" }, { $ref: "#/$defs/Refusal" }] }
  BatchReply: { oneOf: [{ $ref: "#/$defs/Batch" }, { $ref: "#/$defs/Refusal" }] }
  FillReply: { oneOf: [{ $ref: "#/$defs/Fill" }, { $ref: "#/$defs/Refusal" }] }
  RecallReply: { oneOf: [{ $ref: "#/$defs/Recall" }, { $ref: "#/$defs/Refusal" }] }
  FillPageReply: { oneOf: [{ $ref: "#/$defs/FillPage" }, { $ref: "#/$defs/Refusal" }] }
