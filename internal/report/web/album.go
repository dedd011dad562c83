package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/gif"
	_ "image/jpeg" // the screenshots' format
	_ "image/png"
	"io"
	"os"

	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/page"
)

// maxEmbedded is the bytes of pictures and tables in one file. Base64 adds a third.
const maxEmbedded = 9 << 20

// album holds each screenshot once, as it was saved. Marks and close-ups are
// SVG around it, so none has to be decoded.
type album struct {
	root      *os.Root
	photos    []*photo
	byName    map[string]*photo
	byContent map[[sha256.Size]byte]*photo
	// room is the bytes that may still be added.
	room int
	// LeftOut holds the names of the pictures that did not fit.
	LeftOut map[string]bool
}

type photo struct {
	id, name, format string
	width, height    int
}

// picture is one use of a photo.
type picture struct {
	ID, Label string
	// Whole is the photo's bounds, and View the part that shows until it is enlarged.
	Whole, View, Mark image.Rectangle
}

func openAlbum(dir string) (*album, error) {
	// No name in a journal, and no link beside it, may put a file from elsewhere into a report.
	root, err := os.OpenRoot(dir)
	return &album{root: root, room: maxEmbedded, byName: map[string]*photo{},
		byContent: map[[sha256.Size]byte]*photo{}, LeftOut: map[string]bool{}}, err
}

func (a *album) close() { _ = a.root.Close() } // it was only read

// reserve takes room for size bytes, if there is that much.
func (a *album) reserve(size int) bool {
	fits := size <= a.room
	if fits {
		a.room -= size
	}
	return fits
}

// add returns the screenshot with any box marked, or nil if it cannot be shown.
func (a *album) add(name string, box *page.Box, label string) *picture {
	found := a.byName[name]
	if found == nil && name != "" {
		found = a.read(name)
		a.byName[name] = found
	}
	if found == nil {
		return nil
	}
	whole := image.Rect(0, 0, found.width, found.height)
	p := &picture{ID: found.id, Label: label, Whole: whole, View: whole}
	if box != nil && box.Width > 0 && box.Height > 0 {
		const margin = 6
		p.Mark = box.Rectangle().Inset(-margin).Intersect(whole.Inset(margin / 2))
	}
	return p
}

// closeUp is add with only the surroundings of the box in view.
func (a *album) closeUp(place page.Place, label string) *picture {
	p := a.add(place.Screenshot, &place.Box, label)
	if p == nil || p.Mark.Empty() {
		return p
	}
	p.View = digest.CloseUp(p.Whole, p.Mark, image.Pt(360, 150))
	return p
}

// animation returns a GIF as an address. It has an element of its own, from which a reader can drag or save it.
func (a *album) animation(name string) template.URL {
	content := a.load(name)
	if _, err := gif.DecodeConfig(bytes.NewReader(content)); err != nil || !a.reserve(len(content)) {
		return ""
	}
	return template.URL("data:image/gif;base64," + base64.StdEncoding.EncodeToString(content))
}

// load returns nil for a file that cannot be read, or has no room.
func (a *album) load(name string) []byte {
	info, err := a.root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if info.Size() > int64(a.room) {
		a.LeftOut[name] = true
		return nil
	}
	delete(a.LeftOut, name)
	content, _ := a.root.ReadFile(name) // a report can do without a picture
	return content
}

func (a *album) read(name string) *photo {
	content := a.load(name)
	sum := sha256.Sum256(content)
	if same := a.byContent[sum]; same != nil {
		return same
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || !a.reserve(len(content)) {
		return nil
	}
	p := &photo{id: fmt.Sprintf("photo-%d", len(a.photos)+1), name: name, format: format, width: config.Width, height: config.Height}
	a.byContent[sum], a.photos = p, append(a.photos, p)
	return p
}

func (a *album) write(w io.Writer) error {
	_, err := io.WriteString(w, `<svg class="album" aria-hidden="true"><defs>`+"\n")
	for _, p := range a.photos {
		if err == nil {
			err = a.embed(w, p)
		}
	}
	if err == nil {
		_, err = io.WriteString(w, "</defs></svg>\n")
	}
	return err
}

// embed reads the photo anew, so that only one is in memory at a time.
func (a *album) embed(w io.Writer, p *photo) error {
	content, err := a.root.ReadFile(p.name)
	if err == nil {
		_, err = fmt.Fprintf(w, `<image id="%s" width="%d" height="%d" href="data:image/%s;base64,%s"/>`+"\n",
			p.id, p.width, p.height, p.format, base64.StdEncoding.EncodeToString(content))
	}
	return err
}
