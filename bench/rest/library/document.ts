// OpenAPI 3.0: integer ids, one open schema both ways, offset paging in an envelope, 400, no links and no Location.
import {
  array,
  choice,
  type Document,
  failing,
  gives,
  inHeader,
  inPath,
  inQuery,
  integer,
  object,
  type Operation,
  ref,
  responseRefs,
  RETRY_AFTER,
  type Schema,
  takes,
  text,
} from "../openapi.js";

const id = { type: "integer", format: "int32", minimum: 1 };
const stamped = { id: { ...id, readOnly: true }, createdAt: { type: "string", format: "date-time", readOnly: true } };
const genre = choice("fiction", "history", "science", "poetry");
const book = {
  title: text(1, 120, { example: "The Silent Harbour" }),
  authorId: { ...id, description: "The id of an existing author.", example: 1 },
  genre,
  year: integer(1450, 2100, { nullable: true }),
  language: { type: "string", pattern: "^[a-z]{2}$", description: "If left out, the library may fill in its own." },
  tags: array(text(1, 20), { maxItems: 5 }),
  available: { type: "boolean" },
};
const member = {
  username: text(3, 24, { pattern: "^[a-z0-9_]+$", description: "Unique." }),
  email: text(0, 120, { format: "email" }),
  password: text(8, 64, { format: "password", writeOnly: true }),
  displayName: text(0, 60),
  newsletter: { type: "boolean" },
};
const error = failing("Error");
const common = responseRefs({ 400: "BadRequest", 401: "Unauthorized", 429: "TooManyRequests" });
const missing = responseRefs({ 404: "NotFound" });
const paging = [
  inQuery("offset", integer(0, 1_000_000, { default: 0 }), "How many items to skip."),
  inQuery("limit", integer(1, 50, { default: 20 }), "The most items to return."),
];
const ifMatch = inHeader("If-Match", { type: "string" }, "Go ahead only if the author still has this ETag.");
const etag = { headers: { ETag: { schema: { type: "string" } } } };
const stale = { 412: error("The author has changed.") };
const taken = { 409: error("The username is taken.") };

function operation(
  operationId: string,
  summary: string,
  responses: Operation["responses"],
  parameters?: Operation["parameters"],
  body?: Schema,
): Operation {
  return {
    operationId,
    summary,
    parameters,
    requestBody: body && takes(body),
    responses: { ...common, ...(body && responseRefs({ 415: "UnsupportedMediaType" })), ...responses },
  };
}
const page = (name: string) => ({
  200: gives(
    "One page.",
    object({ data: array(ref(name)), total: { type: "integer", description: "How many items match, on all pages." } }, [
      "data",
      "total",
    ]),
  ),
});
const created = (name: string) => ({ 201: gives("Created.", ref(name)) });
const found = (name: string, more?: object) => ({ 200: gives("OK.", ref(name), more), ...missing });
const deleted = { 204: { description: "Deleted." }, ...missing };

export const document: Document = {
  openapi: "3.0.3",
  info: {
    title: "Library catalogue",
    version: "1.4.0",
    description: "Read-only and unknown fields in a request are ignored. PUT replaces the whole record.",
  },
  servers: [{ url: "https://library.example/api/v1" }],
  security: [{ bearerAuth: [] }],
  paths: {
    "/authors": {
      get: operation("listAuthors", "List authors", page("Author"), paging),
      post: operation("createAuthor", "Add an author", created("Author"), undefined, ref("Author")),
    },
    "/authors/{authorId}": {
      parameters: [inPath("authorId", id)],
      get: operation("getAuthor", "Get an author", found("Author", etag)),
      put: operation(
        "replaceAuthor",
        "Replace an author",
        { ...found("Author", etag), ...stale },
        [ifMatch],
        ref("Author"),
      ),
      delete: operation("deleteAuthor", "Delete an author", { ...deleted, 409: error("The author still has books.") }),
    },
    "/books": {
      get: operation("listBooks", "List books", page("Book"), [
        ...paging,
        inQuery("authorId", id),
        inQuery("genre", genre),
        inQuery("available", { type: "boolean" }),
      ]),
      post: operation("createBook", "Add a book", created("Book"), undefined, ref("Book")),
    },
    "/books/{bookId}": {
      parameters: [inPath("bookId", id)],
      get: operation("getBook", "Get a book", found("Book")),
      put: operation("replaceBook", "Replace a book", found("Book"), undefined, ref("Book")),
      patch: operation("updateBook", "Change some fields of a book", found("Book"), undefined, ref("BookChanges")),
      delete: operation("deleteBook", "Delete a book and its reviews", deleted),
    },
    "/books/{bookId}/reviews": {
      parameters: [inPath("bookId", id)],
      get: operation("listReviews", "List a book's reviews", { ...page("Review"), ...missing }, paging),
      post: operation(
        "createReview",
        "Review a book",
        {
          ...created("Review"),
          ...missing,
          403: error("The book takes no more reviews."),
          409: error("The key was used with another body."),
        },
        [
          inHeader(
            "Idempotency-Key",
            { type: "string", format: "uuid" },
            "A repeat for the same book gets the first answer, and adds nothing.",
          ),
        ],
        ref("Review"),
      ),
    },
    "/books/{bookId}/reviews/{reviewId}": {
      parameters: [inPath("bookId", id), inPath("reviewId", id)],
      get: operation("getReview", "Get a review", found("Review")),
      put: operation("replaceReview", "Replace a review", found("Review"), undefined, ref("Review")),
      delete: operation("deleteReview", "Delete a review", deleted),
    },
    "/members": {
      get: operation("listMembers", "List members", page("Member"), paging),
      post: operation(
        "createMember",
        "Register a member",
        { ...created("Member"), ...taken },
        undefined,
        ref("Member"),
      ),
    },
    "/members/{memberId}": {
      parameters: [inPath("memberId", id)],
      get: operation("getMember", "Get a member", found("Member")),
      patch: operation(
        "updateMember",
        "Change some fields of a member",
        { ...found("Member"), ...taken },
        undefined,
        ref("MemberChanges"),
      ),
      delete: operation("deleteMember", "Delete a member", deleted),
    },
  },
  components: {
    securitySchemes: { bearerAuth: { type: "http", scheme: "bearer" } },
    responses: {
      BadRequest: error("The request is invalid, or refers to an author that does not exist."),
      Unauthorized: error("The token is missing or wrong."),
      NotFound: error("There is no such record."),
      UnsupportedMediaType: error("The body is not JSON."),
      TooManyRequests: error("Slow down.", RETRY_AFTER),
    },
    schemas: {
      Author: object(
        { ...stamped, name: text(1, 80), biography: text(0, 1000), born: { type: "string", format: "date" } },
        ["id", "createdAt", "name"],
      ),
      Book: object({ ...stamped, ...book, available: { type: "boolean", default: true } }, [
        "id",
        "createdAt",
        "title",
        "authorId",
      ]),
      BookChanges: object(book),
      Review: object({ ...stamped, bookId: { ...id, readOnly: true }, rating: integer(1, 5), comment: text(0, 500) }, [
        "id",
        "createdAt",
        "bookId",
        "rating",
      ]),
      Member: object({ ...stamped, ...member, newsletter: { type: "boolean", default: false } }, [
        "id",
        "createdAt",
        "username",
        "email",
        "password",
      ]),
      MemberChanges: object(member),
      Error: object({ code: { type: "integer" }, message: { type: "string" } }, ["code", "message"]),
    },
  },
};
