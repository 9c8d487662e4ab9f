//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestARunThatIsCutShortLeavesNoTemporaryFile(t *testing.T) {
	program, err := os.Executable()
	noError(t, err)
	for signal, status := range map[syscall.Signal]int{syscall.SIGPIPE: 141, syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		if signal == syscall.SIGKILL && runtime.GOOS != "linux" {
			continue // only Linux has files without a name
		}
		inScratch(t, "ball.json", fallingBall, "steps.csv", "old")
		process := exec.CommandContext(t.Context(), program)
		process.Env = append(os.Environ(), argumentsVariable+"=stress run ball.json -steps 1e7 -trajectory - -csv steps.csv")
		lines, err := process.StdoutPipe()
		noError(t, err)
		noError(t, process.Start())
		_, err = bufio.NewReader(lines).ReadString('\n')
		noError(t, err)
		if signal == syscall.SIGPIPE {
			noError(t, lines.Close())
		} else {
			noError(t, process.Process.Signal(signal))
			_, _ = io.Copy(io.Discard, lines)
		}
		if err := process.Wait(); process.ProcessState.ExitCode() != status {
			t.Errorf("%v: got %v, want status %d", signal, err, status)
		}
		left, err := filepath.Glob("*")
		if noError(t, err); !slices.Equal(left, []string{"ball.json", "steps.csv"}) {
			t.Errorf("%v left %q", signal, left)
		}
		// An interrupted run writes the steps that it made.
		if table := textOf(t, "steps.csv"); (table == "old") == (status == 130) {
			t.Errorf("%v left the table %.40q", signal, table)
		}
	}
}

func TestEveryOutputKeepsItsLinkAndMode(t *testing.T) {
	for _, line := range strings.Split("run -trajectory,run -record,run -csv,run -cpuprofile,run -trace,sweep -svg,sweep -svg= -csv", ",") {
		inScratch(t, "ball.json", fallingBall, "real", "old")
		noError(t, os.Chmod("real", 0o600))
		noError(t, os.Symlink("real", "link"))
		invoke(t, 0, line+" link -workers 1 -steps 3 ball.json")
		info, err := os.Stat("real")
		noError(t, err)
		if to, err := os.Readlink("link"); to != "real" || info.Mode() != 0o600 || textOf(t, "real") == "old" {
			t.Errorf("%s: the link leads to %q (%v), which has the mode %v and %d bytes", line, to, err, info.Mode(), info.Size())
		}
	}
}
