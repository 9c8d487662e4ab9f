version: "2"
linters:
  settings:
    staticcheck:
      # Kernels are written in this package's language, and read as equations only without a prefix.
      dot-import-whitelist: [github.com/archipelago-physics/archipelago/simd/_asm/lanes]
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, wastedassign]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
