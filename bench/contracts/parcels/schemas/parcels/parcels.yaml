$defs:
  AccountNumber: { type: string, pattern: "^[0-9]{10}$" }
  ShipmentId: { type: string, pattern: "^shp_[0-9a-z]{12}$" }
  TrackingNumber: { type: string, pattern: "^[A-Z]{2}[0-9]{9}[A-Z]{2}$" }
  ContainerId: { type: string, pattern: "^RC[0-9]{8}$" }
  ClaimNumber: { type: string, pattern: "^CLM-[0-9]{7}$" }
  LockerId:
    description: The code painted on a locker. Each has one small, one medium and one large compartment.
    type: string
    pattern: "^[A-Z]{3}[0-9]{2}$"
  PickupCode: { type: string, pattern: "^[0-9]{6}$" }
  Reference: { description: The sender's own order number., type: string, minLength: 1, maxLength: 35 }
  Postcode: { type: string, pattern: "^[0-9]{5}$" }
  Region: { description: The first two digits of a postcode., type: string, pattern: "^[0-9]{2}$" }
  Euros: { type: string, pattern: "^(0|[1-9][0-9]{0,4})\\.[0-9]{2}$" }
  Grams: { type: integer, minimum: 1, maximum: 31500 }
  Centimetres: { type: integer, minimum: 1, maximum: 120 }
  Timestamp: { description: "In UTC, with milliseconds and a Z.", type: string, format: date-time }
  Day: { description: A calendar day in UTC., type: string, format: date }
  Service: { enum: [standard, express] }
  Compartment: { enum: [small, medium, large] }
  ClaimType: { enum: [damage, loss, delay] }
  Status:
    enum: [draft, labelled, cancelled, at_depot, sorted, out_for_delivery, in_locker, delivered, returned, lost]
  Address:
    type: object
    additionalProperties: false
    required: [name, postcode]
    properties:
      name: { type: string, minLength: 1, maxLength: 50 }
      postcode: { $ref: "#/$defs/Postcode" }
  Parcel:
    type: object
    additionalProperties: false
    required: [weightGrams, lengthCm, widthCm, heightCm]
    properties:
      weightGrams: { $ref: "#/$defs/Grams" }
      lengthCm: { $ref: "#/$defs/Centimetres" }
      widthCm: { $ref: "#/$defs/Centimetres" }
      heightCm: { $ref: "#/$defs/Centimetres" }

  ShipmentRequest:
    type: object
    additionalProperties: false
    required: [account, reference, service, sender, recipient, parcel]
    properties:
      account: { $ref: "#/$defs/AccountNumber" }
      reference: { $ref: "#/$defs/Reference" }
      service: { $ref: "#/$defs/Service" }
      sender: { $ref: "#/$defs/Address" }
      recipient: { $ref: "#/$defs/Address" }
      parcel: { $ref: "#/$defs/Parcel" }
      insuredValue: { $ref: "#/$defs/Euros" }
  ContainerRequest:
    type: object
    additionalProperties: false
    required: [region, maxParcels, maxLoadGrams]
    properties:
      region: { $ref: "#/$defs/Region" }
      maxParcels: { type: integer, minimum: 1, maximum: 200 }
      maxLoadGrams: { type: integer, minimum: 1000, maximum: 500000 }
  Outcome: { enum: [handed_over, nobody_home, refused] }
  ClaimRequest:
    oneOf:
      - type: object
        additionalProperties: false
        required: [type, amount]
        properties:
          type: { enum: [damage, loss] }
          amount: { $ref: "#/$defs/Euros" }
      - type: object
        additionalProperties: false
        required: [type]
        properties:
          type: { const: delay }
  ListQuery:
    type: object
    additionalProperties: false
    required: [account]
    properties:
      account: { $ref: "#/$defs/AccountNumber" }
      status: { $ref: "#/$defs/Status" }
      limit: { type: integer, minimum: 1, maximum: 100, default: 20 }
      startingAfter: { $ref: "#/$defs/ShipmentId" }

  Label:
    type: object
    additionalProperties: false
    required: [trackingNumber, expiresAt]
    properties:
      trackingNumber: { $ref: "#/$defs/TrackingNumber" }
      expiresAt: { $ref: "#/$defs/Timestamp" }
  Shipment:
    type: object
    additionalProperties: false
    required: [id, account, reference, sender, recipient, status, returning, price, billed, label, failedAttempts]
    properties:
      id: { $ref: "#/$defs/ShipmentId" }
      account: { $ref: "#/$defs/AccountNumber" }
      reference: { $ref: "#/$defs/Reference" }
      sender: { $ref: "#/$defs/Address" }
      recipient: { $ref: "#/$defs/Address" }
      status: { $ref: "#/$defs/Status" }
      returning: { description: It has been turned back to the sender., type: boolean }
      price: { description: What the label costs., $ref: "#/$defs/Euros" }
      billed: { description: What the account has been charged so far., $ref: "#/$defs/Euros" }
      label: { oneOf: [{ $ref: "#/$defs/Label" }, { type: "null" }] }
      failedAttempts: { description: On the present leg., type: integer, minimum: 0 }
  Container:
    type: object
    additionalProperties: false
    required: [id, region, maxParcels, maxLoadGrams, status, loadGrams, manifest]
    properties:
      id: { $ref: "#/$defs/ContainerId" }
      region: { $ref: "#/$defs/Region" }
      maxParcels: { type: integer, minimum: 1 }
      maxLoadGrams: { type: integer, minimum: 1 }
      status: { enum: [open, dispatched] }
      loadGrams: { type: integer, minimum: 0 }
      manifest: { description: In the order of loading., type: array, items: { $ref: "#/$defs/TrackingNumber" } }
  LockerNotice:
    type: object
    additionalProperties: false
    required: [trackingNumber, lockerId, compartment, pickupCode, lastDay]
    properties:
      trackingNumber: { $ref: "#/$defs/TrackingNumber" }
      lockerId: { $ref: "#/$defs/LockerId" }
      compartment: { $ref: "#/$defs/Compartment" }
      pickupCode: { $ref: "#/$defs/PickupCode" }
      lastDay: { $ref: "#/$defs/Day" }
  Claim:
    type: object
    additionalProperties: false
    required: [claimNumber, trackingNumber, type, payout]
    properties:
      claimNumber: { $ref: "#/$defs/ClaimNumber" }
      trackingNumber: { $ref: "#/$defs/TrackingNumber" }
      type: { $ref: "#/$defs/ClaimType" }
      payout: { $ref: "#/$defs/Euros" }
  Scan:
    type: object
    additionalProperties: false
    required: [code, at]
    properties:
      code: { enum: [picked_up, sorted, dispatched, attempted, deposited, handed_over, collected, turned_back] }
      at: { $ref: "#/$defs/Timestamp" }
  Tracking:
    type: object
    additionalProperties: false
    required: [status, returning, scans]
    properties:
      status: { $ref: "#/$defs/Status" }
      returning: { type: boolean }
      scans: { description: Oldest first., type: array, items: { $ref: "#/$defs/Scan" } }
  ShipmentPage:
    type: object
    additionalProperties: false
    required: [data, hasMore]
    properties:
      data: { type: array, items: { $ref: "#/$defs/Shipment" } }
      hasMore: { type: boolean }
  ErrorCode:
    enum:
      - not_found
      - reference_in_use
      - oversize
      - value_too_high
      - wrong_status
      - label_expired
      - container_dispatched
      - container_empty
      - container_full
      - container_overweight
      - wrong_region
      - already_attempted_today
      - locker_not_allowed
      - no_compartment
      - wrong_code
      - compartment_blocked
      - collection_expired
      - awaiting_collection
      - already_claimed
      - not_claimable
      - claim_too_early
      - claim_too_late
      - invalid_cursor
  Failure:
    type: object
    additionalProperties: false
    required: [error]
    properties:
      error:
        type: object
        additionalProperties: false
        required: [code]
        properties:
          code: { $ref: "#/$defs/ErrorCode" }

  ShipmentResult: { oneOf: [{ $ref: "#/$defs/Shipment" }, { $ref: "#/$defs/Failure" }] }
  ContainerResult: { oneOf: [{ $ref: "#/$defs/Container" }, { $ref: "#/$defs/Failure" }] }
  LockerNoticeResult: { oneOf: [{ $ref: "#/$defs/LockerNotice" }, { $ref: "#/$defs/Failure" }] }
  ClaimResult: { oneOf: [{ $ref: "#/$defs/Claim" }, { $ref: "#/$defs/Failure" }] }
  TrackingResult: { oneOf: [{ $ref: "#/$defs/Tracking" }, { $ref: "#/$defs/Failure" }] }
  ShipmentPageResult: { oneOf: [{ $ref: "#/$defs/ShipmentPage" }, { $ref: "#/$defs/Failure" }] }
