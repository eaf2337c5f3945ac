.PHONY: bench

bench: build ## Measure PIN beside its peers (60 to 100 minutes; needs Java 17, Maven and pgbench); ONLY=a,b picks rows, SCALE=0.1 shrinks them
	cd bench && $(TEST) -tags bench -timeout 2h -run '^TestBench$$' . -v -args -only '$(ONLY)' -scale $(or $(SCALE),1) \
		-out '$(CURDIR)/dist/bench$(if $(SCALE),-scaled).json'
