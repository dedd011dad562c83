package persona_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/session/persona"
)

func TestSlugs(t *testing.T) {
	got := persona.Slugs([]string{"a senior UX designer", "A senior UX designer!", "../../etc", "东京的游客", "🙂", "..", "CON", "e\u0301", "é"})
	want := []string{"a-senior-ux-designer", "a-senior-ux-designer-2", "etc", "东京的游客", "persona", "persona-2", "persona-con", "é", "é-2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSlugsAreDistinctFolderNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.StringMatching(`[a./\\ -]{0,3}2?`))).Draw(t, "names")
		slugs := persona.Slugs(names)
		for i, slug := range slugs {
			if !filepath.IsLocal(slug) || strings.ContainsAny(slug, `./\: `) || len(slug) > 255 || slices.Contains(slugs[:i], slug) {
				t.Fatalf("%q became %q", names[i], slug)
			}
		}
	})
}
