SEEDS      ?= 1,2,3,4,5
OPERATIONS ?= 20000
FAULTS     ?= 21
FAULTS_BIN ?= bin

.PHONY: build-faults faults faults-broken build-race test-race faults-short

build-faults: build
	go test -c -vet=off -tags faults -o bin/faults.test ./tests/faults

# The test binary is run directly, so that its summary is the last line.
faults: build-faults ## Run clients under seeded faults on three Kafka brokers; SEEDS, OPERATIONS, FAULTS, KINDS, ARGS
	@PIN_TEST_BIN=$(CURDIR)/$(FAULTS_BIN) bin/faults.test -test.v -test.run EveryCommittedChange \
		-seeds $(SEEDS) -operations $(OPERATIONS) -faults $(FAULTS) $(if $(KINDS),-kinds $(KINDS)) $(ARGS)

faults-broken: build-faults ## Require the fault run to catch each broken build of tests/faults/testdata; ONLY
	@PIN_TEST_BIN=$(CURDIR)/bin bin/faults.test -test.v -test.run 'BrokenBuildsAreCaught/$(ONLY)'

build-race: build
	CGO_ENABLED=1 $(BUILD) -race -o bin/race/ $(filter ./services/%,$(PROGRAMS))
	cp bin/pin bin/race/

test-race: build-race ## Run the failure scenarios, and each POST and list, under the race detector (needs gcc)
	$(WITH_POSTGRES) CGO_ENABLED=1 go test -count=1 -vet=off -race $(addprefix ./libs/platform/,events postgres replica erasure httpapi auth)
	PIN_TEST_BIN=$(CURDIR)/bin/race go test -count=1 -vet=off -run 'TestEveryPost|TestEveryList' ./tests/access

faults-short: build-race ## One short round with the quick kinds of fault, under the race detector
	@$(MAKE) --no-print-directory faults SEEDS=1 OPERATIONS=2000 FAULTS=9 FAULTS_BIN=bin/race \
		KINDS=kill,freeze,roll,rewind,broker,crash,cut,delay,swallow
