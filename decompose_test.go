package archipelago_test

import (
	"encoding/binary"
	"hash/fnv"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/collide/meshtest"
	"github.com/archipelago-physics/archipelago/shape"
)

// Peers in lockstep may each decompose the same model.
func TestGoldenDecomposition(t *testing.T) {
	const want uint64 = 0x1e9882c07b3bc133
	pieces, _, err := shape.ConvexPieces(meshtest.Mug(8, 1), shape.DecomposeOptions{MaxPieces: 4, MaxVertices: 20})
	if err != nil {
		t.Fatal(err)
	}
	hash := fnv.New64a()
	for _, points := range pieces {
		_ = binary.Write(hash, binary.LittleEndian, points)
	}
	if got := hash.Sum64(); got != want {
		t.Errorf("the pieces hash to %#x, want %#x", got, want)
	}
}
