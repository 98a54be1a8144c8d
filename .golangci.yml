version: "2"

linters:
  default: standard
  # revive's default rules ask for a comment on each package and each exported name.
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      # Imports run one way: cmd, examples, graph, smartobjects, store, engine.
      # A layer is denied the whole module and allowed what lies below it, so a
      # new folder is closed to all until it is named here.
      rules:
        engine:
          files: ["${config-path}/engine/**"]
          list-mode: lax
          allow: [github.com/routeslip/routeslip/engine]
          deny: [{ pkg: github.com/routeslip/routeslip, desc: the engine imports no other layer }]
        store:
          files: ["${config-path}/store/**"]
          list-mode: lax
          allow: [github.com/routeslip/routeslip/engine, github.com/routeslip/routeslip/store]
          deny: [{ pkg: github.com/routeslip/routeslip, desc: the store imports only the engine }]
        smartobjects:
          files: ["${config-path}/smartobjects/**"]
          list-mode: lax
          allow: [github.com/routeslip/routeslip/engine, github.com/routeslip/routeslip/smartobjects, github.com/routeslip/routeslip/store]
          deny: [{ pkg: github.com/routeslip/routeslip, desc: smartobjects imports only the store and the engine }]
        graph:
          files: ["${config-path}/graph/**"]
          list-mode: lax
          allow:
            - github.com/routeslip/routeslip/engine
            - github.com/routeslip/routeslip/graph
            - github.com/routeslip/routeslip/smartobjects
            - github.com/routeslip/routeslip/store
            - github.com/routeslip/routeslip/web
          deny: [{ pkg: github.com/routeslip/routeslip, desc: graph imports only the layers below it and the web app }]
        web:
          files: ["${config-path}/web/**"]
          deny: [{ pkg: github.com/routeslip/routeslip, desc: web only embeds the built app }]
        commands:
          files: [$all]
          deny: [{ pkg: github.com/routeslip/routeslip/cmd, desc: nothing imports cmd }]

        # Each outside system is known to one layer. Tests and the benchmark may look behind it.
        databases:
          files: ["!${config-path}/store/**", "!$test", "!${config-path}/graph/graphtest/**", "!${config-path}/bench/**"]
          deny:
            - { pkg: database/sql, desc: SQL belongs in store }
            - { pkg: github.com/jackc, desc: SQL belongs in store }
            - { pkg: github.com/pressly/goose, desc: SQL belongs in store }
            - { pkg: github.com/routeslip/routeslip/store/sqlb, desc: SQL belongs in store }
            - { pkg: github.com/riverqueue, desc: jobs belong in store }
            - { pkg: github.com/redis, desc: Redis belongs in store }
            - { pkg: gocloud.dev, desc: the blob store belongs in store }
        systems:
          # main.go and http.go name only signals and errors that every system has.
          files: ["!**/*_{unix,linux,windows,other}.go", "!$test", "!${config-path}/graph/graphtest/**", "!${config-path}/bench/**", "!**/routeslip/main.go", "!**/outbound/http.go"]
          deny:
            - { pkg: syscall, desc: it belongs in a file that is named for its system }
            - { pkg: golang.org/x/sys, desc: it belongs in a file that is named for its system }
        graphql:
          files: ["!${config-path}/graph/**", "!${config-path}/cmd/**/*_test.go", "!${config-path}/bench/**"]
          deny:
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
