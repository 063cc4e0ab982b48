import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  type Handlers,
  listen,
  pick,
  refuse,
  type Reply,
  type Request,
  roundTrip,
  throttle,
} from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { document } from "./document.js";
import { faults, variants } from "./planted.js";

type Row = Fields & { id: number };
type Table = { rows: Map<unknown, Row>; deleted: Map<unknown, Row>; lastId: number };

const headers = { authorization: "Bearer lib-7f3a9c1e5b2d" };
const AUTHOR = ["name", "biography", "born"];
const BOOK = ["title", "authorId", "genre", "year", "language", "tags", "available"];
const REVIEW = ["rating", "comment"];
const MEMBER = ["username", "email", "password", "displayName", "newsletter"];

const table = (): Table => ({ rows: new Map(), deleted: new Map(), lastId: 0 });
const all = ({ rows }: Table): Row[] => [...rows.values()];
const find = ({ rows }: Table, id: unknown): Row => rows.get(id) ?? refuse(404, "There is no such record.");
const stamp = ({ id, createdAt }: Row): Row => ({ id, createdAt });

function save({ rows }: Table, row: Row): Row {
  rows.set(row.id, row);
  return row;
}

function insert(into: Table, fields: Fields, id = into.lastId + 1): Row {
  into.lastId = id;
  return save(into, { id, createdAt: new Date().toISOString(), ...fields });
}

function remove(from: Table, row: Row): Reply {
  from.rows.delete(row.id);
  from.deleted.set(row.id, row);
  return { status: 204 };
}

function start(name?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, name);
  const [authors, books, reviews, members] = [table(), table(), table(), table()];
  const revisions = new Map<number, number>();
  const answered = new Map<string, { body: Fields; reply: Reply }>();
  const limitRate = throttle(400);
  for (let n = 1; n <= 4; n++) insert(authors, { name: `Author ${n}` });
  for (let n = 1; n <= 27; n++)
    insert(books, {
      title: `Volume ${n}`,
      authorId: (n % 3) + 1,
      genre: n % 2 ? "history" : "poetry",
      available: n % 4 > 0,
    });
  for (let n = 1; n <= 5; n++) insert(reviews, { bookId: (n % 3) + 1, rating: n });
  for (const username of ["admin", "desk", "aaa"])
    insert(members, {
      username,
      email: `${username}@library.example`,
      password: `pin-of-${username}`,
      newsletter: true,
    });

  const show = ({ password: _, ...row }: Row): Fields =>
    is("extra-fields") ? { ...row, branch: "central", reference: `REC-${row.id}` } : row;
  const reply = (row: Row, status = 200): Reply => ({ status, body: show(row) });
  const etagOf = ({ id }: Row): string => `"${id}.${revisions.get(id) ?? 0}"`;

  function page(rows: Row[], query: Fields, view = show): Reply {
    const { offset = 0, limit = 20 } = query as { offset?: number; limit?: number };
    const ordered = is("newest-first") ? rows.toReversed() : rows;
    return { status: 200, body: { data: ordered.slice(offset, offset + limit).map(view), total: rows.length } };
  }

  function bookFrom(
    body: Fields,
    base: Fields = { available: true, ...(is("fills-in-language") && { language: "en" }) },
  ): Fields {
    if (body.authorId !== undefined && !authors.rows.has(body.authorId)) refuse(400, "There is no such author.");
    if (is("longest-title-refused") && Array.from(String(body.title)).length >= 120)
      refuse(400, "The title is too long.");
    return { ...base, ...pick(body, BOOK) };
  }

  function findReview({ bookId, reviewId }: Fields): Row {
    const review = find(reviews, reviewId);
    return review.bookId === bookId ? review : refuse(404, "There is no such record.");
  }

  function checkUsername(username: unknown, id?: number): void {
    if (all(members).some((other) => other.username === username && other.id !== id))
      refuse(409, "The username is taken.");
  }

  const handlers: Handlers = {
    listAuthors: ({ query }) => page(all(authors), query),
    async createAuthor({ body }) {
      const id = authors.lastId + 1;
      if (is("id-race")) await roundTrip();
      if (is("name-stored-as-latin1")) body.name = Buffer.from(String(body.name)).toString("latin1").slice(0, 80);
      const author = insert(authors, pick(body, AUTHOR), id);
      if (is("biography-cut-short") && body.biography)
        save(authors, { ...author, biography: Array.from(String(body.biography)).slice(0, 255).join("") });
      return reply(author, 201);
    },
    getAuthor({ path }) {
      const author = find(authors, path.authorId);
      return { ...reply(author), headers: { etag: etagOf(author) } };
    },
    replaceAuthor({ path, body, headers: { "if-match": wanted = "*" } }) {
      const old = (is("put-revives") && authors.deleted.get(path.authorId)) || find(authors, path.authorId);
      if (wanted !== "*" && !wanted.split(/\s*,\s*/).includes(etagOf(old)) && !is("if-match-ignored"))
        refuse(412, "The author has changed.");
      revisions.set(old.id, (revisions.get(old.id) ?? 0) + 1);
      return { ...reply(save(authors, { ...stamp(old), ...pick(body, AUTHOR) })), headers: { etag: etagOf(old) } };
    },
    deleteAuthor({ path }) {
      const author = find(authors, path.authorId);
      if (all(books).some(({ authorId }) => authorId === author.id)) refuse(409, "The author still has books.");
      return remove(authors, author);
    },

    listBooks({ query }) {
      const filters = Object.entries(pick(query, ["authorId", "genre", "available"])).filter(
        ([, value]) => value || !is("false-filter-ignored"),
      );
      const rows = all(books).filter((book) => filters.every(([field, value]) => book[field] === value));
      if (is("offset-off-by-one") && query.offset) query.offset = Number(query.offset) - 1;
      return page(rows, query, (book) =>
        show(is("year-as-text") && book.year ? { ...book, year: String(book.year) } : book),
      );
    },
    createBook: ({ body }) =>
      reply(insert(books, bookFrom(is("false-becomes-default") ? { ...body, available: true } : body)), 201),
    getBook({ path }) {
      const book = find(books, path.bookId);
      if (is("read-reverses-tags") && Array.isArray(book.tags)) save(books, { ...book, tags: book.tags.toReversed() });
      return reply(book);
    },
    replaceBook: ({ path, body }) =>
      reply(
        save(books, {
          ...stamp(find(books, path.bookId)),
          ...bookFrom(body),
          ...(is("created-at-settable") && pick(body, ["createdAt"])),
        }),
      ),
    async updateBook({ path, body }) {
      const book = find(books, path.bookId);
      if (is("patch-race")) await roundTrip();
      return reply(save(books, { ...stamp(find(books, book.id)), ...bookFrom(body, book) }));
    },
    deleteBook({ path }) {
      const book = find(books, path.bookId);
      if (!is("reviews-outlive-book"))
        for (const review of all(reviews)) if (review.bookId === book.id) remove(reviews, review);
      return remove(books, book);
    },

    listReviews({ path, query }) {
      const { id } = find(books, path.bookId);
      if (is("one-over-limit")) query.limit = Number(query.limit ?? 20) + 1;
      return page(
        all(reviews).filter(({ bookId }) => bookId === id),
        query,
      );
    },
    createReview({ path, body, headers: { "idempotency-key": key } }) {
      const { id: bookId } = find(books, path.bookId);
      const first = is("key-ignored") ? undefined : answered.get(`${bookId} ${key}`);
      if (first)
        return isDeepStrictEqual(first.body, body) ? first.reply : refuse(409, "The key was used with another body.");
      if (is("three-reviews") && all(reviews).filter((other) => other.bookId === bookId).length >= 3)
        refuse(403, "The book takes no more reviews.");
      if (is("emoji-crashes") && /[\u{10000}-\u{10ffff}]/u.test(String(body.comment)))
        throw new Error("Incorrect string value");
      const created = reply(insert(reviews, { bookId, ...pick(body, REVIEW) }), 201);
      if (key) answered.set(`${bookId} ${key}`, { body, reply: created });
      return created;
    },
    getReview: ({ path }) =>
      reply(is("review-under-any-book") && find(books, path.bookId) ? find(reviews, path.reviewId) : findReview(path)),
    replaceReview({ path, body }) {
      const old = findReview(path);
      const review = { ...stamp(old), bookId: old.bookId, ...pick(body, REVIEW) };
      save(reviews, is("put-not-saved") ? { ...review, comment: old.comment } : review);
      return reply(review);
    },
    deleteReview: ({ path }) => remove(reviews, findReview(path)),

    listMembers({ query }) {
      const rows = is("deleted-still-listed")
        ? [...all(members), ...members.deleted.values()].sort((a, b) => a.id - b.id)
        : all(members);
      return page(rows, query, is("password-listed") ? (row) => row : show);
    },
    async createMember({ body }) {
      checkUsername(body.username);
      if (is("username-race")) await roundTrip();
      return reply(insert(members, { newsletter: false, ...pick(body, MEMBER) }), 201);
    },
    getMember: ({ path }) => reply(find(members, path.memberId)),
    updateMember({ path, body }) {
      const old = find(members, path.memberId);
      const member = { ...old, ...(is("patch-resets-default") && { newsletter: false }), ...pick(body, MEMBER) };
      if (is("conflict-half-applied")) save(members, { ...member, username: old.username });
      checkUsername(body.username, old.id);
      return reply(save(members, member));
    },
    deleteMember({ path }) {
      const removed = remove(members, find(members, path.memberId));
      return is("delete-gives-200") ? { status: 200, body: { deleted: true } } : removed;
    },
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const { operation, path, problems } = request;
    const open =
      (is("members-are-public") && operation === "listMembers") ||
      (is("review-delete-is-public") && operation === "deleteReview");
    if (!open && request.headers.authorization !== headers.authorization) refuse(401, "The token is missing or wrong.");
    if (is("throttled")) limitRate();
    if (is("not-found-first"))
      for (const [parameter, rows] of Object.entries({
        authorId: authors,
        bookId: books,
        reviewId: reviews,
        memberId: members,
      }))
        if (parameter in path) find(rows, path[parameter]);
    const unchecked =
      (is("rating-unchecked-on-put") && "replaceReview body/rating maximum") ||
      (is("limit-unchecked") && "listBooks query/limit maximum");
    const problem = problems.find(({ at, keyword }) => `${operation} ${at} ${keyword}` !== unchecked);
    if (problem) refuse(problem.keyword === "mediaType" ? 415 : 400, problem.message);
    return handlers[operation]!(request);
  }

  function error(status: number, message: string, operation?: string): Reply {
    if (is("html-not-found") && status === 404 && operation === "getBook")
      return { status, body: "<h1>Not Found</h1>", headers: { "content-type": "text/html" } };
    return { status, body: { code: status, message }, headers: status === 401 ? { "www-authenticate": "Bearer" } : {} };
  }

  const snapshot = (): Fields =>
    Object.fromEntries(
      Object.entries({ authors, books, reviews, members }).flatMap(([kind, rows]) =>
        all(rows).map((row) => [`${row.bookId ? `/books/${row.bookId}` : ""}/${kind}/${row.id}`, row]),
      ),
    );
  return listen(document, { handle, error, snapshot });
}

export const library: Service = { document, headers, faults, variants, start };
