//go:build cluster && linux

package cluster

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pin.example/libs/contracts"
	st "pin.example/libs/platform/servicetest"
	"pin.example/tests/stack"
)

// priceList has names of the greatest length, in letters of four bytes. With 200,000 units it is the
// largest file of docs/import.md.
func priceList(units int) []byte {
	long := func(n int) string { return fmt.Sprintf("%06d%s", n, strings.Repeat("𠀀", 94)) }
	file := []byte("ID;Корпус;Секция;Номер;Этаж;Площадь;Цена\n")
	for n := range units {
		file = fmt.Appendf(file, "%s;%.20s;%s;%s;2;40;9000000\n", long(n), long(n/1000), long(n%4), long(n))
	}
	return file
}

func importInto(p *stack.Probe, file any) (project string, answer st.Response) {
	manager := p.New(contracts.RoleDeveloperManager)
	project = manager.Post("/projects", st.JSON{"name": "Сосны"}).ID().String()
	return project, manager.Post("/projects/"+project+"/imports", file)
}

// importSlowly takes 80 seconds to send its file. Traefik by default gives up after 60.
func importSlowly(t *testing.T, p *stack.Probe) {
	const units = 2000
	file := priceList(units)
	body, sender := io.Pipe()
	defer body.Close()
	go func() {
		defer sender.Close()
		tick := time.Tick(time.Second)
		for part := range slices.Chunk(file, len(file)/80) {
			<-tick
			if _, err := sender.Write(part); err != nil {
				return
			}
		}
	}()
	project, answer := importInto(p, body)
	require.EqualValues(t, units, answer.JSON()["created"])
	awaitCount(t, p, units, contracts.CRM, `SELECT count(*) FROM units WHERE project_id = ?`, project)
}

// importLargest first shows that the node kills a pod for which the file is too much.
func importLargest(t *testing.T, p *stack.Probe) {
	const units = 200_000
	file := priceList(units)
	settle(t, p)

	// Told of the low limit, Go would first collect garbage for minutes.
	require.NoError(t, deploy(t, current, additions, "--values", write(t, "cramped.yaml",
		`services: {chessboard: {resources: {requests: {memory: 64Mi}, limits: {memory: 64Mi}}, env: {GOMEMLIMIT: 512MiB}}}`)))
	require.Equal(t, 64<<20, cgroupLimit(t, podsOf(t, contracts.Chessboard)[0]))
	require.False(t, killedForMemory(t), "before the import")
	_, answer := importInto(p, file)
	answer.Want(http.StatusBadGateway)
	await(t, "the pod is restarted", func() error {
		if c := podsOf(t, contracts.Chessboard)[0].Status.ContainerStatuses[0]; c.RestartCount == 0 {
			return fmt.Errorf("its status is %+v", c)
		}
		return nil
	})
	require.True(t, killedForMemory(t))

	require.NoError(t, deploy(t, current, additions))
	before := podsOf(t, contracts.Chessboard)
	require.Len(t, before, 1)
	require.Equal(t, 512<<20, cgroupLimit(t, before[0]))
	began := time.Now()
	project, answer := importInto(p, file)
	require.EqualValues(t, units, answer.JSON()["created"])
	t.Logf("%d MiB were imported in %s", len(file)>>20, time.Since(began).Round(time.Second))
	require.Equal(t, units, p.Count(contracts.Chessboard, `SELECT count(*) FROM property_objects WHERE project_id = ?`, project))
	after := podsOf(t, contracts.Chessboard)[0]
	require.Equal(t, before[0].Metadata.Name, after.Metadata.Name)
	require.Zero(t, after.Status.ContainerStatuses[0].RestartCount)
}

// killedForMemory asks the guest's kernel, since a restarted pod's status can lack the reason.
func killedForMemory(t *testing.T) bool {
	console, err := os.ReadFile(filepath.Join(work, "qemu-system-x86_64.log"))
	require.NoError(t, err)
	return bytes.Contains(console, []byte("Memory cgroup out of memory: Killed process"))
}

// cgroupLimit is the memory.max of a pod's container, which the kubelet reads from the kernel.
func cgroupLimit(t *testing.T, p pod) int {
	metric := regexp.MustCompile(`container_spec_memory_limit_bytes\{container="[^"].*pod="` + p.Metadata.Name + `"\} (\S+)`)
	var found []string
	await(t, "the kubelet has read the cgroup", func() error {
		if found = metric.FindStringSubmatch(run(t, "kubectl", "get", "--raw", "/api/v1/nodes/node/proxy/metrics/cadvisor")); found == nil {
			return fmt.Errorf("no metric matches %s", metric)
		}
		return nil
	})
	limit, err := strconv.ParseFloat(found[1], 64)
	require.NoError(t, err)
	return int(limit)
}
