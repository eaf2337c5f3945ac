TRAEFIK_VERSION := 3.7.1
TRAEFIK := $(CHECK_TOOLS)/traefik-$(TRAEFIK_VERSION)

.PHONY: test-cluster

# .ci/install puts Kubernetes' programs into conda/.
test-cluster: $(TRAEFIK)/bin/traefik ## Install, upgrade and disturb the chart on a Kubernetes node in QEMU (needs root; names what else it lacks)
	PATH="$$PATH:/usr/sbin:$(CHECK_TOOLS)/conda/bin:$(TRAEFIK)/bin" $(TEST) -v -failfast -tags cluster -timeout 90m -parallel 2 ./tests/cluster

$(TRAEFIK)/bin/traefik:
	@command -v traefik >/dev/null || micromamba create --yes --quiet --prefix $(TRAEFIK) --channel conda-forge traefik=$(TRAEFIK_VERSION)
