//go:build helm

package helm

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pin.example/libs/platform/apiclient"
	"pin.example/tests/stack"
)

// workload is the spec of a Deployment or a Job.
type workload struct {
	Replicas *int
	Template struct {
		Metadata struct{ Labels map[string]string }
		Spec     struct {
			Containers []container
			Volumes    []struct {
				Name      string
				Secret    secretSource
				Projected struct {
					Sources []struct{ Secret secretSource }
				}
			}
		}
	}
}

// secretSource is a volume's Secret, which has a SecretName, or a projection's, which has a Name.
type secretSource struct {
	Name       string
	SecretName string `yaml:"secretName"`
	Items      []struct{ Key, Path string }
}

// files gives the Secret's content by file name, or nothing for a volume of another kind.
func (s secretSource) files(t *testing.T, secrets secrets) map[string]string {
	name := s.Name + s.SecretName
	if name == "" {
		return nil
	}
	require.Contains(t, secrets, name)
	if s.Items == nil {
		return secrets[name]
	}
	files := map[string]string{}
	for _, item := range s.Items {
		require.Contains(t, secrets[name], item.Key)
		files[item.Path] = secrets[name][item.Key]
	}
	return files
}

// mounted gives the files that the container has from Secrets, by path.
func (w workload) mounted(t *testing.T, secrets secrets) map[string]string {
	all := map[string]string{}
	for _, volume := range w.Template.Spec.Volumes {
		sources := []secretSource{volume.Secret}
		for _, projection := range volume.Projected.Sources {
			sources = append(sources, projection.Secret)
		}
		for _, mount := range w.container().Mounts {
			if mount.Name != volume.Name {
				continue
			}
			for _, source := range sources {
				for name, content := range source.files(t, secrets) {
					all[path.Join(mount.Path, name)] = content
				}
			}
		}
	}
	return all
}

// testPod is the pod of `helm test`.
func (m manifest) testPod(t *testing.T) (w workload) {
	pod := m.find(t, "Pod", "pin-test")
	require.Equal(t, "test", pod.Metadata.Annotations["helm.sh/hook"])
	w.Template.Metadata.Labels = pod.Metadata.Labels
	require.NoError(t, pod.Spec.Decode(&w.Template.Spec))
	return w
}

type container struct {
	Image string
	Args  []string
	Env   []struct {
		Name, Value string
		From        struct {
			Secret   struct{ Name, Key string } `yaml:"secretKeyRef"`
			Resource struct{ Resource string }  `yaml:"resourceFieldRef"`
		} `yaml:"valueFrom"`
	}
	EnvFrom []struct {
		Secret struct{ Name string } `yaml:"secretRef"`
	} `yaml:"envFrom"`
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Resources struct{ Requests, Limits map[string]string }
	Startup   probe `yaml:"startupProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

func (w workload) container() container { return w.Template.Spec.Containers[0] }

// program is the last part of the image's name.
func (c container) program() string {
	name, _, _ := strings.Cut(path.Base(c.Image), ":")
	return name
}

// secrets holds the data of each Secret, by name.
type secrets map[string]map[string]string

func (m manifest) secrets(t *testing.T) secrets {
	all := secrets{}
	for _, o := range m.all("Secret") {
		all[o.Metadata.Name] = map[string]string{}
		for key, encoded := range o.Data {
			value, err := base64.StdEncoding.DecodeString(encoded)
			require.NoError(t, err)
			all[o.Metadata.Name][key] = string(value)
		}
		maps.Copy(all[o.Metadata.Name], o.StringData)
	}
	return all
}

// environment is what a kubelet would give the container. A mounted Secret's files go into
// temporary folders, and the variables that name them follow them there.
func (w workload) environment(t *testing.T, secrets secrets) map[string]string {
	c, env := w.container(), map[string]string{}
	secret := func(name string) map[string]string {
		require.Contains(t, secrets, name)
		return secrets[name]
	}
	moves := []string{"$$", "$"}
	for file, content := range w.mounted(t, secrets) {
		moves = append(moves, file, write(t, path.Base(file), content))
	}
	for _, from := range c.EnvFrom {
		maps.Copy(env, secret(from.Secret.Name))
	}
	for _, v := range c.Env {
		switch ref := v.From.Secret; {
		case ref.Name != "":
			require.Contains(t, secret(ref.Name), ref.Key)
			env[v.Name] = secret(ref.Name)[ref.Key]
		case v.From.Resource.Resource == "limits.memory":
			env[v.Name] = c.Resources.Limits["memory"] + "B" // Go reads MiB and GiB as it does bytes.
		default:
			env[v.Name] = strings.NewReplacer(moves...).Replace(v.Value)
		}
	}
	return env
}

// run makes a replica the workload's container, with that environment. The pods share one network
// here, so each listens on the replica's own addresses in place of its container ports.
func (w workload) run(t *testing.T, s *stack.Stack, r *stack.Replica, env map[string]string) {
	c, declared := w.container(), map[string]string{}
	for _, port := range c.Ports {
		declared[port.Name] = ":" + strconv.Itoa(port.Number)
	}
	require.Equal(t, map[string]string{"http": env["PIN_LISTEN"], "admin": env["PIN_ADMIN_LISTEN"]}, declared)
	env["PIN_LISTEN"], env["PIN_ADMIN_LISTEN"] = r.Address, r.AdminAddress
	r.Program, r.Args, r.Env = filepath.Join(s.Bin, c.program()), c.Args, env
}

// complete runs a Job's container to its end.
func (w workload) complete(t *testing.T, env map[string]string) {
	bin, err := stack.Binaries(t.Context())
	require.NoError(t, err)
	cmd := exec.Command(filepath.Join(bin, w.container().program()), w.container().Args...)
	cmd.Env = environ(env)
	output(t, cmd)
}

func (p probe) check(t *testing.T, r *stack.Replica) error {
	return get(t, "http://"+map[string]string{"http": r.Address, "admin": r.AdminAddress}[p.Get.Port], p.Get.Path, nil)
}

func environ(env map[string]string) (list []string) {
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

// get fails unless the answer is a success, and decodes its JSON into out unless that is nil.
func get(t *testing.T, origin, path string, out any) error {
	answer, err := apiclient.Client{Origin: origin}.Send(t.Context(), http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	return answer.Decode(out)
}

// patient ends long after any server has started, even on a loaded machine.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 6*time.Minute)
	t.Cleanup(cancel)
	return ctx
}
