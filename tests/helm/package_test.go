//go:build helm

package helm

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"pin.example/cmd/pin/catalog"
)

// version is stamped into what these tests build.
const version = "v0.0.0-test"

func programs() []string { return append(catalog.Names(), "console", "pin") }

// devAndDemo runs `pin dev` and `pin demo` in an empty folder, away from the source.
func devAndDemo(t *testing.T, pin string, settings ...string) {
	address := freeAddress(t)
	dev := exec.Command(pin, "dev", "--listen", address, "--kafka-listen", freeAddress(t))
	dev.Dir, dev.Env = t.TempDir(), append(os.Environ(), settings...)
	serve(t, dev, syscall.SIGINT, func() error { return get(t, "http://"+address, "/readyz", nil) })
	requireApp(t, address)
	demo := exec.Command(pin, "demo", "--url", "http://"+address)
	demo.Dir = dev.Dir
	output(t, demo)
}

func only(t *testing.T, pattern string) string {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.Len(t, paths, 1, pattern)
	return paths[0]
}

func TestPackageRunsWhenUnpackedInAnEmptyFolder(t *testing.T) {
	dist, empty := t.TempDir(), t.TempDir()
	command(t, "helm")
	output(t, command(t, "make", "-C", root, "dist", "DIST="+dist, "VERSION="+version))
	output(t, command(t, "tar", "-C", empty, "-xzf", only(t, dist+"/*.tar.gz")))
	unpacked := only(t, empty+"/*")
	for _, program := range programs() {
		require.Equal(t, program+" "+version+"\n", output(t, exec.Command(filepath.Join(unpacked, "bin", program), "version")))
	}
	packaged := filepath.Join(unpacked, "pin-0.0.0-test.tgz")
	require.Contains(t, output(t, command(t, "helm", "template", "pin", packaged, "--values", example("trial"), "--set", "image.tag=")), "/pin/crm:"+version)
	devAndDemo(t, filepath.Join(unpacked, "bin", "pin"))
}

func TestPackageInstallsFromAClone(t *testing.T) {
	repository, err := filepath.Abs(root)
	require.NoError(t, err)
	clone, prefix := t.TempDir(), t.TempDir()
	output(t, command(t, "git", "clone", "--quiet", "file://"+repository, clone))
	output(t, command(t, "make", "-C", clone, "install", "PREFIX="+prefix))
	require.NoError(t, os.RemoveAll(clone))
	devAndDemo(t, filepath.Join(prefix, "bin", "pin"), "PIN_EVENTS_GATHER=2s") // The demo's data must wait for replicas that lag.
}
