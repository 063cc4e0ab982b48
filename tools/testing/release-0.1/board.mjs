export const boardWith =
  (...faults) =>
  ({ clock }) => {
    const notes = new Map();
    let serial = 0;
    const current = () => [...notes].filter(([, { at }]) => clock() - at < 60_000);
    return {
      async post(key, text) {
        if (key !== "good" && !faults.includes("open post")) return { status: 401 };
        if (key === "good" && current().some(([, note]) => note.text === text)) return { status: 409 };
        if (faults.includes("racing")) await null;
        notes.set(`note-no-${++serial}`, { text, at: clock() });
        return { status: 201, id: `note-no-${serial}` };
      },
      remove(key, id) {
        if (key !== "good" && !faults.includes("open remove")) return { status: 401 };
        return { status: current().some(([each]) => each === id) && notes.delete(id) ? 200 : 404 };
      },
      read() {
        if (faults.includes("broken read")) throw new Error("not written yet");
        return { status: 200, notes: current().map(([id, { text }]) => ({ id, text })), server: "board" };
      },
    };
  };

export default boardWith();
