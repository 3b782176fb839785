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
    // A build spends part of its time waiting, so three workers fill two cores. Trino fills them itself.
    maxWorkers: process.env.WHORL_TEST_ENGINES?.includes("trino") ? 2 : 3,
  },
};
