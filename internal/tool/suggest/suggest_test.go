package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"pile", "large_pyramid", "large_world", "washer", "x"}
	for word, want := range map[string]string{
		"pyle": "pile", "PILE": "pile", "large-world": "large_world", "pyramid": "large_pyramid", "washre": "washer",
		"ocean": "", "y": "", "": "",
	} {
		if want != "" {
			want = ` (did you mean "` + want + `"?)`
		}
		if got := Hint(word, names); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
