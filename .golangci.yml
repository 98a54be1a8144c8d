version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    # Imports run one way: cmd, graph, smartobjects, store, engine.
    depguard:
      rules:
        engine:
          files: ["**/engine/**"]
          deny:
            - { pkg: github.com/routeslip/routeslip/store, desc: the engine imports no other layer }
            - { pkg: github.com/routeslip/routeslip/smartobjects, desc: the engine imports no other layer }
            - { pkg: github.com/jackc/pgx, desc: SQL belongs in store }
        store:
          files: ["**/store/**"]
          deny:
            - { pkg: github.com/routeslip/routeslip/smartobjects, desc: the store imports only the engine }
        below-graph:
          files: ["**/engine/**", "**/store/**", "**/smartobjects/**"]
          deny:
            - { pkg: github.com/routeslip/routeslip/graph, desc: GraphQL belongs in graph }
            - { pkg: github.com/99designs/gqlgen, desc: GraphQL belongs in graph }
            - { pkg: github.com/vektah/gqlparser, desc: GraphQL belongs in graph }
  exclusions:
    generated: strict

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/routeslip/routeslip]
