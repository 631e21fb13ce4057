PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOLANGCI_LINT_VERSION := 2.12.2

DEMO_DB := build/demo.duckdb
PLATFORM = $(shell go env GOOS)-$(shell go env GOARCH)
DIST = citetrace-$(VERSION)-$(PLATFORM)
LINT := build/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

.PHONY: build demo demo-db test test-integration test-spark lint lint-scripts notebooks bench install dist clean

build:
	go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" -o bin/citetrace ./cmd/citetrace

demo: demo-db
	@echo
	bin/citetrace report pipeline-shares --db $(DEMO_DB)
	@echo
	bin/citetrace report reddit-vs-youtube --db $(DEMO_DB)
	@echo
	bin/citetrace export -o build/report.xlsx --db $(DEMO_DB)
	@echo
	@echo "All of this data is synthetic. Open build/report.xlsx."

demo-db: build
	@mkdir -p build && rm -f $(DEMO_DB) $(DEMO_DB).wal
	bin/citetrace ingest sample-data --db $(DEMO_DB)

test:
	go test ./...

# Against a real Chromium and a real searx, on loopback.
test-integration:
	.ci/install-integration
	go mod download
	.ci/on-loopback go test -tags integration -count 1 -run '^TestIntegration' ./ingest/console ./ingest/probe

test-spark: build
	cmd/bench/spark/test.sh

lint: $(LINT)
	go vet -tags integration ./...
	GOLANGCI_LINT_CACHE=$(CURDIR)/build/lint-cache $(LINT) run

$(LINT):
	if command -v micromamba >/dev/null; \
	then micromamba create -q -y -p $(abspath $(@D)/..) -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION); \
	else GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION); fi

# The Python and the console script; needs micromamba and npm.
lint-scripts:
	notebooks/run.sh lint
	npm install --silent --no-audit --no-fund --prefix build/tools/eslint eslint@9 @eslint/js@9 globals@16
	NODE_PATH=$(CURDIR)/build/tools/eslint/node_modules build/tools/eslint/node_modules/.bin/eslint \
		--config ingest/console/eslint.config.cjs ingest/console/capture.js

notebooks: demo-db
	notebooks/run.sh

bench:
	cmd/bench/run.sh $(ARGS)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/bash-completion/completions"
	install -m 755 bin/citetrace "$(DESTDIR)$(PREFIX)/bin/citetrace"
	bin/citetrace completion bash > "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/citetrace"

dist: build
	rm -rf dist/$(DIST) && mkdir -p dist/$(DIST)
	cp -R bin/citetrace README.md CHANGELOG.md docs sample-data dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST) && rm -rf dist/$(DIST)
	@echo "Wrote dist/$(DIST).tar.gz"

clean:
	rm -rf bin build dist
