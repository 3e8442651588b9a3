TFSYNC_TOOLS ?= $(CURDIR)/.tools
export TFSYNC_TOOLS
WITH_TOOLS = PATH="$(TFSYNC_TOOLS)/bin:$$PATH" TF_CLI_CONFIG_FILE="$(TFSYNC_TOOLS)/terraform.rc"

# Symbols of the OCI SDK make up much of each link.
LDFLAGS = -ldflags='-s -w'

# The lint target runs vet.
GO_TEST = $(WITH_TOOLS) go test $(LDFLAGS) -vet=off

# The race detector needs a second build of the SDK, which takes half the time if that is left
# uninstrumented. The SDK also has a race of its own, in common.Retry when a call is cancelled.
RACE = -race -gcflags='github.com/oracle/oci-go-sdk/v65/...=-race=false -l -dwarf=false'

.PHONY: build demo test race lint bench check-release tools

build:
	go build $(LDFLAGS) -o bin/tfsync ./cmd/tfsync

demo: tools build
	$(WITH_TOOLS) bin/tfsync demo demo

test: tools
	@scripts/test-programs
	$(GO_TEST) -timeout 40m ./...

# The packages that start goroutines or are called from many. Of those that work offline,
# the short tests do. Package app is covered by one export and one sync.
race: tools
	$(GO_TEST) $(RACE) ./internal/app ./internal/cli ./internal/live ./internal/oci/... ./internal/ocisim ./internal/tf/exec
	$(GO_TEST) $(RACE) -short -skip RenderReadAndEditAgree ./internal/hclgen ./internal/project ./internal/tf/lang
	$(GO_TEST) $(RACE) -run 'TestRecreatedServer/hcl' ./e2e/sync

lint: tools
	@unformatted=$$(gofmt -l cmd e2e internal); test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(WITH_TOOLS) golangci-lint run
	$(WITH_TOOLS) shellcheck scripts/* .ci/run examples/ci/*.sh
	$(WITH_TOOLS) actionlint examples/ci/github-workflow.yml

bench: tools
	$(GO_TEST) -p 1 -run '^$$' -bench . -benchtime 1x -timeout 0 ./...

check-release: tools
	$(WITH_TOOLS) scripts/check-release

tools:
	@scripts/tools
