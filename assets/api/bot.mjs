const server = "http://127.0.0.1:7523";
const token = globalThis.process?.env.TERMPLACE_TOKEN ?? prompt("Your token");

/** @type {(x: number, y: number, color: string) => Promise<void>} */
const place = async (x, y, color) => {
  const response = await fetch(`${server}/api/pixels/${x}/${y}`, {
    method: "PUT",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify({ color }),
  });
  const answer = await response.json();
  if (response.ok) return console.log(answer);
  if (response.status !== 429) throw new Error(answer.message); // 429 means that you are locked
  await new Promise((wake) => setTimeout(wake, answer.retry_after_ms));
  return place(x, y, color);
};

for (let x = 1; x <= 3; x++) await place(x, 5, "#E50000"); // a line
