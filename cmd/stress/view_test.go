package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

type viewedFrame struct {
	Name   string
	Scenes []string
	Step   int
	Stats  struct{ Awake int }
}

// askViewer posts to a viewer, and asks again while a loaded machine keeps its game busy.
func askViewer(t *testing.T, address, body string) []byte {
	t.Helper()
	for {
		response, err := http.Post(address, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(response.Body)
		if err = errors.Join(err, response.Body.Close()); err == nil && response.StatusCode == http.StatusOK {
			return content
		}
		if response.StatusCode != http.StatusServiceUnavailable {
			t.Fatalf("%s: %s %s (%v)", body, response.Status, content, err)
		}
	}
}

func TestViewPlaysRestartsAndSwitchesScenes(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	output, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- viewCommand(ctx, []string{"pile", "-bodies", "20", "-addr", "127.0.0.1:0"}, stdout, io.Discard)
		_ = stdout.Close()
	}()
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(<-ended)
	}
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	after := func(actions ...string) (f viewedFrame) {
		for _, action := range actions {
			askViewer(t, address+"action", action)
		}
		content := askViewer(t, address+"frame", `{}`)
		if err := json.Unmarshal(content[4:][:binary.LittleEndian.Uint32(content)], &f); err != nil {
			t.Fatal(err)
		}
		return f
	}

	if first, second := after(), after(); second.Step <= first.Step || first.Stats.Awake != 20 || len(first.Scenes) < 2 {
		t.Errorf("the frames are %+v and %+v", first, second)
	}
	if f := after(`{"do":"pause"}`, `{"do":"load","scene":"pile"}`, `{"do":"step"}`); f.Step != 2 || f.Stats.Awake != 20 {
		t.Errorf("a step after a restart, the frame is %+v", f)
	}
	if f := after(`{"do":"load","scene":"wide_pyramid"}`); f.Name != "wide_pyramid" || f.Stats.Awake < 1000 {
		t.Errorf("the other scene is %+v", f)
	}
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("Ctrl-C gave %v", err)
	}
}

func TestViewRefusesBadInput(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	for args, want := range map[string]string{
		"-addr " + taken.Addr().String():           "takes a free port",
		"-addr 7060":                               `-addr "7060"`,
		"-addr 127.0.0.1:0 pyle":                   `did you mean "pile"`,
		"-addr 127.0.0.1:0 wide_pyramid -bodies 5": "fixed size",
	} {
		if err := viewCommand(t.Context(), strings.Fields(args), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
