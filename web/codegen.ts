import type { CodegenConfig } from "@graphql-codegen/cli";

const client = (gqlTagName: string) => ({
  preset: "client" as const,
  presetConfig: { fragmentMasking: false, gqlTagName },
  config: {
    documentMode: "string",
    useTypeImports: true,
    enumsAsTypes: true,
    skipTypename: true,
    strictScalars: true,
    scalars: { Decimal: "string", Long: "string", Date: "string", DateTime: "string", XML: "string", JSON: "unknown" },
  },
});

// Documents for /admin/graphql stand in files that are named admin.ts or end in .admin.ts.
const admin = ["src/**/admin.ts", "src/**/*.admin.ts"];

export default {
  ignoreNoDocuments: true,
  generates: {
    "src/gql/": {
      schema: "schema.graphql",
      documents: ["src/**/*.{ts,tsx}", "!src/gql*/**", ...admin.map((files) => `!${files}`)],
      ...client("graphql"),
    },
    "src/gql-admin/": { schema: "../graph/admin/*.graphqls", documents: admin, ...client("graphql") },
  },
} satisfies CodegenConfig;
