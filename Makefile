# make          builds bin/atlas, with GL and the window where this machine can
# make demo     runs the three main commands on the demo game
# make test     runs the tests; `make race` does so under the race detector
# make lint     runs go vet and golangci-lint
# make bench    measures the figures of docs/figures.md
# make fuzz     runs every fuzz target for FUZZTIME
# make docs     rewrites the manual's generated pages
# make dist     builds the release archives into dist/

VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null)
COMMIT   ?= $(shell git rev-parse HEAD 2>/dev/null)
FUZZTIME ?= 3m
BENCH    ?= .

have = $(shell command -v "$$(go env CC)" >/dev/null && $(1) >/dev/null 2>&1 && echo 1 || echo 0)
ifeq ($(shell go env GOOS),linux)
CGO_ENABLED ?= $(call have,pkg-config --exists gl)
TAGS        ?= $(if $(filter 1,$(call have,pkg-config --exists x11 xcursor xi xinerama xrandr xxf86vm)),window)
else
CGO_ENABLED ?= $(call have,true)
endif
export CGO_ENABLED

STAMP = -X main.version=$(VERSION) -X main.commit=$(COMMIT)
DEMO  = testdata/demo

.PHONY: build demo test race lint bench fuzz docs dist clean

build:
ifeq ($(CGO_ENABLED),0)
	@echo "Building without GL: previews will use the software backend. For GL, see docs/install.md."
endif
	go build -tags '$(TAGS)' -ldflags '$(STAMP)' -o bin/ ./cmd/atlas

demo: build
	bin/atlas inspect $(DEMO)/res
	@echo
	bin/atlas preview $(DEMO)/scene.json -o out/demo.png
	@echo
	bin/atlas gc-report $(DEMO)/trace.jsonl

test:
	go test -tags '$(TAGS)' ./...

race:
	CGO_ENABLED=1 go test -tags '$(TAGS)' -race -timeout 30m ./...

lint:
	go vet -tags '$(TAGS)' ./...
	golangci-lint run --build-tags '$(TAGS)' ./...

bench:
	go test -tags '$(TAGS)' -p 1 -timeout 1h -run '^$$' -bench '$(BENCH)' ./...

fuzz:
	scripts/fuzz $(FUZZTIME)

docs:
	go test -tags '$(TAGS)' ./cmd/atlas -run Generated -update

dist:
	scripts/dist '$(VERSION)' '$(STAMP)'

clean:
	rm -rf bin dist out
