export default {
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    tags: [
      {
        name: "trino-share",
        description: "A statement takes Trino a hundred times as long, so CI runs only these on it.",
      },
    ],
    globalSetup: "test/support/bundle.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    maxWorkers: 2,
  },
};
