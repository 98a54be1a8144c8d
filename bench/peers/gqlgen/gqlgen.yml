schema: [schema.graphqls]
exec: { filename: generated/exec.go, package: generated }
model: { filename: generated/models.go, package: generated }
omit_slice_element_pointers: true
omit_complexity: true
skip_mod_tidy: true
skip_validation: true
models:
  BigFloat: { model: github.com/99designs/gqlgen/graphql.String }
