package watch

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

//go:embed _page/src
var page embed.FS

// contentTypes does not ask package mime, whose answers depend on the machine.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

const (
	// framePatience and actionPatience are how long a request waits for the game's next Update.
	framePatience, actionPatience = 2 * time.Second, 30 * time.Second
	// transferPatience is how long a page may take to send a request, or to read an answer.
	transferPatience = time.Minute
)

type handler struct {
	session *Session
	frames  sync.Pool
}

// NewHandler returns the handler that serves a session.
func NewHandler(s *Session) http.Handler {
	return &handler{session: s, frames: sync.Pool{New: func() any { return new(frame) }}}
}

// ServeHTTP routes by the path's last element alone, so that any prefix will do, stripped or not.
func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	protect(w.Header())
	if err := admit(r, h.session.options.Hosts); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	// Not every ResponseWriter has deadlines.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferPatience))
	switch name := r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:]; name {
	case "frame":
		h.serveFrame(w, r)
	case "action":
		h.serveAction(w, r)
	case "":
		serveFile(w, r, "index.html")
	default:
		serveFile(w, r, name)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	content, err := page.ReadFile("_page/src/" + name)
	switch {
	case err != nil:
		http.Error(w, "no such file: the viewer's address ends in a slash", http.StatusNotFound)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		refuseMethod(w, "GET, HEAD")
	default:
		answer(w, contentTypes[path.Ext(name)], content)
	}
}

func (h *handler) serveFrame(w http.ResponseWriter, r *http.Request) {
	var request frameRequest
	f := h.frames.Get().(*frame)
	defer h.frames.Put(f)
	if h.ask(w, r, &request, framePatience, func() error { return h.session.capture(f, &request) }) {
		parts, err := f.encode()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		answer(w, "application/octet-stream", parts...)
	}
}

func (h *handler) serveAction(w http.ResponseWriter, r *http.Request) {
	var request action
	var result outcome
	if h.ask(w, r, &request, actionPatience, func() error {
		err := h.session.act(&request, &result)
		result.Held = h.session.mouse.holding()
		return err
	}) {
		content, _ := json.Marshal(result)
		answer(w, "application/json", content)
	}
}

// ask reads a request and has the game's goroutine work on it. If that fails it sends the error.
func (h *handler) ask(w http.ResponseWriter, r *http.Request, request interface{ check() error }, patience time.Duration, work func() error) bool {
	if r.Method != http.MethodPost {
		refuseMethod(w, "POST")
		return false
	}
	err := decode(w, r, request)
	if err == nil {
		ctx, cancel := context.WithTimeout(r.Context(), patience)
		defer cancel()
		err = h.session.mailbox.send(ctx, work)
	}
	switch {
	case errors.Is(err, errIdle) || errors.Is(err, errCrowded):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

func refuseMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	http.Error(w, "the method must be one of "+allowed, http.StatusMethodNotAllowed)
}

func answer(w http.ResponseWriter, contentType string, parts ...[]byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferPatience))
	w.Header().Set("Content-Type", contentType)
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return // the page has gone
		}
	}
}
