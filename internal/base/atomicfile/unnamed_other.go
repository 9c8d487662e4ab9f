//go:build !linux || android

package atomicfile

// Android has files without a name, but lets no app link one.
func newPending(target string) (pending, error) { return newNamed(target) }
