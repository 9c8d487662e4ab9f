// Package apicheck holds the tests of what the module promises: that the exported API is the one
// listed in api.txt, that all of it is documented, and that the library needs few other modules.
//
// After adding to the API, renew the listing with
//
//	go test ./internal/tool/apicheck -update
package apicheck
