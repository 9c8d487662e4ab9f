module github.com/archipelago-physics/archipelago

go 1.26.0

// The library.
require (
	github.com/google/renameio/v2 v2.0.2
	github.com/mlange-42/arche v0.15.3
	github.com/viterin/vek v0.4.3
	golang.org/x/sys v0.50.0
	golang.org/x/text v0.44.0
)

// The command, the examples and the tests.
require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/chromedp/chromedp v0.24.0
	github.com/go-gl/mathgl v1.2.0
	github.com/google/pprof v0.0.0-20261118010117-084b33a85f63
	github.com/mlange-42/arche-model v0.10.0
	github.com/tidwall/jsonc v0.3.3
)

require (
	github.com/chewxy/math32 v1.10.1 // indirect
	github.com/chromedp/cdproto v0.160.1 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/viterin/partial v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20230817173708-d852ddb80c63 // indirect
)
