$defs:
  Handle: { type: string, pattern: "^[a-z][a-z0-9-]{1,23}$" }
  Secret: { type: string, pattern: "^pkg_[A-Za-z0-9]{36}$" }
  TokenId: { type: string, format: uuid }
  UploadId: { type: string, format: uuid }
  TransferId: { type: integer, minimum: 1 }
  Timestamp: { type: string, format: date-time }
  Bytes: { type: integer, minimum: 0 }
  Scope: { enum: [publish, maintain, yank, admin] }
  Scopes: { type: array, items: { $ref: "#/$defs/Scope" }, minItems: 1, uniqueItems: true }
  PackageName:
    description: A bare name, or one in an owner's namespace, as in @acme/utils.
    type: string
    pattern: "^(@[a-z][a-z0-9-]{1,23}/)?[a-z][a-z0-9_-]{0,39}$"
  PackagePattern:
    description: A package's name, or the start of one and a star.
    type: string
    pattern: "^(@[a-z][a-z0-9-]{1,23}/)?([a-z][a-z0-9_-]{0,39}\\*?|\\*)$"
  Version:
    type: string
    pattern: "^(0|[1-9][0-9]{0,3})(\\.(0|[1-9][0-9]{0,3})){2}(-(alpha|beta|rc)\\.(0|[1-9][0-9]?))?$"
  Range:
    description: A version, a caret or tilde range, or a star. Only its own version matches a prerelease.
    anyOf:
      - $ref: "#/$defs/Version"
      - { type: string, pattern: "^[~^](0|[1-9][0-9]{0,3})(\\.(0|[1-9][0-9]{0,3})){2}$" }
      - const: "*"
  Tag: { type: string, pattern: "^[a-z][a-z-]{0,19}$", examples: [latest, next, lts] }
  Checksum: { type: string, pattern: "^sha256:[0-9a-f]{64}$" }
  Dependencies:
    type: object
    propertyNames: { $ref: "#/$defs/PackageName" }
    additionalProperties: { $ref: "#/$defs/Range" }
    maxProperties: 16

  NewOwner:
    type: object
    properties:
      handle: { $ref: "#/$defs/Handle" }
      quotaBytes: { type: integer, minimum: 0, maximum: 1073741824 }
    required: [handle, quotaBytes]
    additionalProperties: false
  NewToken:
    type: object
    properties:
      scopes: { $ref: "#/$defs/Scopes" }
      packages: { $ref: "#/$defs/PackagePattern", description: By default every package. }
      expiresInDays: { type: integer, minimum: 1, maximum: 90 }
    required: [scopes, expiresInDays]
    additionalProperties: false
  NewUpload:
    type: object
    properties:
      size: { type: integer, minimum: 1, maximum: 10485760 }
    required: [size]
    additionalProperties: false
  Chunk:
    type: object
    properties:
      uploadId: { $ref: "#/$defs/UploadId" }
      offset: { $ref: "#/$defs/Bytes" }
      data:
        type: string
        contentEncoding: base64
        pattern: "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"
        minLength: 4
        maxLength: 65536
    required: [uploadId, offset, data]
    additionalProperties: false
  Publication:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      version: { $ref: "#/$defs/Version" }
      uploadId: { $ref: "#/$defs/UploadId" }
      checksum: { $ref: "#/$defs/Checksum" }
      dependencies: { $ref: "#/$defs/Dependencies" }
      tag: { $ref: "#/$defs/Tag" }
    required: [name, version, uploadId, checksum]
    additionalProperties: false
  TagChange:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      tag: { $ref: "#/$defs/Tag" }
      version: { description: Null removes the tag., anyOf: [{ $ref: "#/$defs/Version" }, { type: "null" }] }
    required: [name, tag, version]
    additionalProperties: false
  Deprecation:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      range: { $ref: "#/$defs/Range" }
      message: { description: An empty one lifts the deprecation., type: string, maxLength: 200 }
    required: [name, range, message]
    additionalProperties: false
  Yank:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      version: { $ref: "#/$defs/Version" }
    required: [name, version]
    additionalProperties: false
  Offer:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      to: { $ref: "#/$defs/Handle" }
    required: [name, to]
    additionalProperties: false
  Answer:
    type: object
    properties:
      transferId: { $ref: "#/$defs/TransferId" }
      accept: { type: boolean }
    required: [transferId, accept]
    additionalProperties: false
  Query:
    type: object
    properties:
      owner: { $ref: "#/$defs/Handle" }
      dependsOn: { $ref: "#/$defs/PackageName" }
      page: { description: By default 1., type: integer, minimum: 1, maximum: 1000 }
      perPage: { description: By default 20., type: integer, minimum: 1, maximum: 100 }
    additionalProperties: false

  Token:
    type: object
    properties:
      id: { $ref: "#/$defs/TokenId" }
      secret: { $ref: "#/$defs/Secret" }
      scopes: { $ref: "#/$defs/Scopes" }
      packages: { $ref: "#/$defs/PackagePattern" }
      expiresAt: { anyOf: [{ $ref: "#/$defs/Timestamp" }, { type: "null" }] }
    required: [id, secret, scopes, packages, expiresAt]
    additionalProperties: false
  Registration:
    type: object
    properties:
      handle: { $ref: "#/$defs/Handle" }
      rootToken: { $ref: "#/$defs/Token" }
    required: [handle, rootToken]
    additionalProperties: false
  Revocation:
    type: object
    properties:
      revoked: { description: How many live tokens it ended., type: integer, minimum: 1 }
    required: [revoked]
    additionalProperties: false
  Upload:
    type: object
    properties:
      id: { $ref: "#/$defs/UploadId" }
      size: { $ref: "#/$defs/Bytes" }
      received: { $ref: "#/$defs/Bytes" }
      checksum: { $ref: "#/$defs/Checksum", description: Of the bytes received so far. }
      expiresAt: { $ref: "#/$defs/Timestamp" }
    required: [id, size, received, checksum, expiresAt]
    additionalProperties: false
  Release:
    type: object
    properties:
      version: { $ref: "#/$defs/Version" }
      size: { $ref: "#/$defs/Bytes" }
      checksum: { $ref: "#/$defs/Checksum" }
      dependencies: { $ref: "#/$defs/Dependencies" }
      publishedBy: { $ref: "#/$defs/Handle" }
      publishedAt: { $ref: "#/$defs/Timestamp" }
      deprecated: { type: [string, "null"] }
      yanked: { type: boolean }
    required: [version, size, checksum, dependencies, publishedBy, publishedAt, deprecated, yanked]
    additionalProperties: false
  Package:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      owner: { $ref: "#/$defs/Handle" }
      distTags:
        type: object
        propertyNames: { $ref: "#/$defs/Tag" }
        additionalProperties: { $ref: "#/$defs/Version" }
      versions: { description: Lowest first., type: array, items: { $ref: "#/$defs/Release" } }
    required: [name, owner, distTags, versions]
    additionalProperties: false
  Transfer:
    type: object
    properties:
      id: { $ref: "#/$defs/TransferId" }
      name: { $ref: "#/$defs/PackageName" }
      from: { $ref: "#/$defs/Handle" }
      to: { $ref: "#/$defs/Handle" }
      status: { enum: [pending, accepted, declined] }
      expiresAt: { $ref: "#/$defs/Timestamp" }
    required: [id, name, from, to, status, expiresAt]
    additionalProperties: false
  Account:
    type: object
    properties:
      handle: { $ref: "#/$defs/Handle" }
      quotaBytes: { $ref: "#/$defs/Bytes" }
      storedBytes: { $ref: "#/$defs/Bytes" }
      reservedBytes: { $ref: "#/$defs/Bytes" }
      incomingTransfers: { description: Oldest first., type: array, items: { $ref: "#/$defs/Transfer" } }
    required: [handle, quotaBytes, storedBytes, reservedBytes, incomingTransfers]
    additionalProperties: false
  Summary:
    type: object
    properties:
      name: { $ref: "#/$defs/PackageName" }
      owner: { $ref: "#/$defs/Handle" }
      latest: { anyOf: [{ $ref: "#/$defs/Version" }, { type: "null" }] }
    required: [name, owner, latest]
    additionalProperties: false
  Listing:
    type: object
    properties:
      packages: { type: array, items: { $ref: "#/$defs/Summary" } }
      total: { type: integer, minimum: 0 }
      totalPages: { type: integer, minimum: 0 }
    required: [packages, total, totalPages]
    additionalProperties: false
  Problem:
    type: object
    properties:
      code:
        enum:
          - UNAUTHENTICATED
          - MISSING_SCOPE
          - PACKAGE_NOT_COVERED
          - HANDLE_TAKEN
          - TOKEN_TOO_BROAD
          - TOO_MANY_TOKENS
          - TOKEN_NOT_FOUND
          - ROOT_TOKEN
          - TOO_MANY_UPLOADS
          - QUOTA_EXCEEDED
          - UPLOAD_NOT_FOUND
          - UPLOAD_EXPIRED
          - OFFSET_MISMATCH
          - SIZE_EXCEEDED
          - UPLOAD_INCOMPLETE
          - CHECKSUM_MISMATCH
          - PACKAGE_NOT_FOUND
          - NOT_OWNER
          - FOREIGN_NAMESPACE
          - NAME_TOO_SIMILAR
          - VERSION_EXISTS
          - UNRESOLVED_DEPENDENCY
          - VERSION_NOT_FOUND
          - VERSION_YANKED
          - PRERELEASE_AS_LATEST
          - LATEST_REQUIRED
          - YANK_WINDOW_CLOSED
          - HAS_DEPENDENTS
          - INVALID_RECIPIENT
          - NOT_TRANSFERABLE
          - TRANSFER_PENDING
          - TRANSFER_NOT_FOUND
          - TRANSFER_CLOSED
    required: [code]
    additionalProperties: false

  RegistrationReply: { oneOf: [{ $ref: "#/$defs/Registration" }, { $ref: "#/$defs/Problem" }] }
  TokenReply: { oneOf: [{ $ref: "#/$defs/Token" }, { $ref: "#/$defs/Problem" }] }
  RevocationReply: { oneOf: [{ $ref: "#/$defs/Revocation" }, { $ref: "#/$defs/Problem" }] }
  UploadReply: { oneOf: [{ $ref: "#/$defs/Upload" }, { $ref: "#/$defs/Problem" }] }
  PackageReply: { oneOf: [{ $ref: "#/$defs/Package" }, { $ref: "#/$defs/Problem" }] }
  TransferReply: { oneOf: [{ $ref: "#/$defs/Transfer" }, { $ref: "#/$defs/Problem" }] }
  AccountReply: { oneOf: [{ $ref: "#/$defs/Account" }, { $ref: "#/$defs/Problem" }] }
