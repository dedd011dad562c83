# A tag such as v1.2.3 makes a release; see CONTRIBUTING.md.
version: 2
project_name: peruse

before:
  hooks:
    - scripts/release-files build

builds:
  # Go itself stamps the tag as the version, as it does for `go install`.
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  # The names have no version, so that releases/latest/download finds them. scripts/install relies on them.
  - name_template: "peruse_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - { src: build/THIRD_PARTY_LICENSES, strip_parent: true }
      - { src: build/completions/*, dst: completions }
      - { src: build/man/*, dst: man, strip_parent: true }

checksum:
  name_template: checksums.txt

changelog:
  sort: asc

release:
  prerelease: auto
  header: CHANGELOG.md lists the changes that can affect a setup that worked before.
