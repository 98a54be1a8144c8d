# The version comes from the tag, which Go writes into the binary.
version: 2
project_name: routeslip

before:
  hooks:
    - .ci/licenses third-party-licenses.txt

builds:
  - main: ./cmd/routeslip
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [LICENSE, README.md, CHANGELOG.md, third-party-licenses.txt]
    format_overrides:
      - { goos: windows, formats: [zip] }

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written by hand.
changelog:
  disable: true

release:
  draft: true
