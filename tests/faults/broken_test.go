//go:build faults

package faults

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	"pin.example/tests/faults/check"
	"pin.example/tests/stack"
)

// breaks are the patches in testdata. Each goes into the services named, and meets the faults that expose it.
// A reset of offsets is not among those of a lost record, which it would bring back.
var breaks = []struct {
	name     string
	services []string
	kinds    string
	caughtAs check.Kind
}{
	// Most handlers drop a repeat by a key of their own. analytics' count of deliveries has only the inbox.
	{"no-inbox", []string{contracts.Analytics, contracts.Notifications, contracts.UserActivity}, "rewind", check.Diverged},
	{"delete-before-ack", []string{contracts.Favorites}, "kill,cut", check.Lost},
	// A unique index still refuses a second holder, but a deal that two cancel at once is cancelled twice.
	{"no-unit-lock", []string{contracts.CRM}, "delay", check.Doubled},
	{"offset-before-commit", []string{contracts.UserActivity}, "strand", check.Lost},
	// The flat is Free only until its next event, so the holds may well agree at the end.
	{"stale-cancellation", []string{contracts.Chessboard}, "delay", check.WrongHold},
}

// Each build runs in a process of its own, since that run must fail.
func TestBrokenBuildsAreCaught(t *testing.T) {
	root, err := stack.Root()
	require.NoError(t, err)
	sound, err := stack.Binaries(t.Context())
	require.NoError(t, err)
	self, err := os.Executable()
	require.NoError(t, err)
	for _, b := range breaks {
		t.Run(b.name, func(t *testing.T) {
			bin, kept := buildBroken(t, root, sound, b.name, b.services), t.TempDir()
			run := exec.CommandContext(t.Context(), self, "-test.v", "-test.run", "EveryCommittedChange", "-persevere",
				"-seeds", *seeds, "-operations", "1000", "-faults", "6", "-kinds", b.kinds, "-targets", strings.Join(b.services, ","))
			run.Env = append(os.Environ(), "PIN_TEST_BIN="+bin, "TMPDIR="+kept)
			out, err := run.CombinedOutput()
			require.Error(t, err, "the broken build passed:\n%s", out)

			found := map[check.Kind][]string{}
			verdicts, _ := filepath.Glob(filepath.Join(kept, "*", violationsFile))
			require.NotEmpty(t, verdicts, "the run ended before the checker's turn:\n%s", out)
			for _, verdict := range verdicts {
				text, err := os.ReadFile(verdict)
				require.NoError(t, err)
				var violations []check.Violation
				require.NoError(t, json.Unmarshal(text, &violations))
				for _, v := range violations {
					found[v.Kind] = append(found[v.Kind], v.Detail)
				}
			}
			for kind, details := range found {
				t.Logf("%d %s, such as %s", len(details), kind, details[0])
			}
			require.NotEmpty(t, found[b.caughtAs], "the checker found nothing %s:\n%s", b.caughtAs, out)
		})
	}
}

// buildBroken returns a folder with the services built from the patch, and links to the other programs.
func buildBroken(t *testing.T, root, sound, name string, services []string) string {
	bin, patch := t.TempDir(), filepath.Join(root, "tests/faults/testdata", name+".patch")
	build := exec.CommandContext(t.Context(), "go", "build", "-C", root, "-overlay", overlay(t, root, patch), "-ldflags", "-s -w", "-o", bin+"/")
	for _, service := range services {
		build.Args = append(build.Args, "./services/"+service+"/cmd/"+service)
	}
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	programs, err := os.ReadDir(sound)
	require.NoError(t, err)
	for _, program := range programs {
		if !slices.Contains(services, program.Name()) {
			require.NoError(t, os.Symlink(filepath.Join(sound, program.Name()), filepath.Join(bin, program.Name())))
		}
	}
	return bin
}
