// Package rig has the worlds that the tests of several packages share: a bare [Arena], and a busy,
// seeded [Match]. Only tests import it.
package rig
