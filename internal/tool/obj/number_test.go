package obj

import (
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
)

func TestWhatIsNotFiniteIsRefusedOnlyAsACoordinate(t *testing.T) {
	const words = `1.#QNAN0 -1.#IND00 1.#INF00 -1.#INF 1.#SNAN 1.#qnan 1.#INF00e+000 -1.#IND00E+000
		1.#QNB 1.#QO -1.#IO 1.#R 1.#J 1.$ nan -nan NaN -nan(ind) nan(snan) NaNQ inf -Infinity ∞ 1e39`
	for word := range strings.FieldsSeq(words) {
		for _, form := range []string{"v ? 5 1", "v 0 ? 1", "v 0 5 ?", "v 0 5 ?# why", "v 0 5 ?\t1 1 1", "v 0 5 ?\\\n 1"} {
			line := strings.ReplaceAll(form, "?", word)
			_, _, err := Read(strings.NewReader(square + line))
			if want := `line 5: "` + word + `" is not a finite decimal number`; err == nil || err.Error() != want {
				t.Errorf("%q gave %v, want %s", line, err, want)
			}
		}
		for _, form := range []string{"?", "? ? ?", "0 ? 0", "0 0 ? # why", "1 1 1 ?"} {
			line := "v 0 5 1 " + strings.ReplaceAll(form, "?", word)
			if vertices, _, err := Read(strings.NewReader(line)); !slices.Equal(vertices, []geom.Vec3{{Y: 5, Z: 1}}) {
				t.Errorf("%q gave %v, %v", line, vertices, err)
			}
		}
	}
}
