# Generates the executor and models of /admin/graphql: go tool gqlgen generate
schema: [graph/admin/*.graphqls]
exec: { filename: graph/admin/generated.go, package: admin, worker_limit: 8 } # or each item of a list gets a goroutine at once
model: { filename: graph/admin/generated_models.go, package: admin }
nullable_input_omittable: true
omit_slice_element_pointers: true
omit_complexity: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true
models:
  DateTime: { model: github.com/routeslip/routeslip/graph/admin/model.DateTime }
  JSON: { model: github.com/99designs/gqlgen/graphql.Any }
  StaffInput: { model: github.com/routeslip/routeslip/engine/directory/staff.Person }
  StaffResult: { model: github.com/routeslip/routeslip/engine/directory/staff.Plan }
