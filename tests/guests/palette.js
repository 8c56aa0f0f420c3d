// A small palette for the tests that need no server.

export const PALETTE = [
  ["white", 255, 255, 255],
  ["red", 229, 0, 0],
  ["grey", 136, 136, 136],
  ["black", 0, 0, 0],
].map(([name, ...rgb]) => ({ name, rgb }));
