version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    depguard:
      rules:
        cli-is-the-top:
          files:
            - "**/internal/**"
            - "!**/internal/cli/**"
          deny:
            - { pkg: github.com/tfsync/tfsync/internal/cli, desc: only cmd and cli know the command line }
            - { pkg: github.com/spf13/cobra, desc: only cmd and cli know the command line }
        app-is-below-it:
          files:
            - "**/internal/**"
            - "!**/internal/cli/**"
            - "!**/internal/app/**"
          deny:
            - { pkg: github.com/tfsync/tfsync/internal/app, desc: workflows use packages and not the reverse }
        test-bed:
          files:
            - "!$test"
            - "!**/e2e/**"
          deny:
            - { pkg: github.com/tfsync/tfsync/internal/testbed, desc: the test bed is for tests }
        simulator:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/ocisim/**"
            - "!**/internal/testbed/**"
            - "!**/internal/app/**"
            - "!**/internal/cli/**"
            - "!**/internal/demo/**"
          deny:
            - { pkg: github.com/tfsync/tfsync/internal/ocisim, desc: only the demo embeds the simulator }
        offline:
          files:
            - "**/internal/model/*.go"
            - "**/internal/schema/*.go"
            - "**/internal/tflang/*.go"
            - "**/internal/hclgen/*.go"
            - "**/internal/reconcile/*.go"
            - "**/internal/report/*.go"
            - "**/internal/state/*.go"
            - "**/internal/workbook/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/tfsync/tfsync/internal/cloud, desc: works without the cloud and without Terraform }
            - { pkg: github.com/tfsync/tfsync/internal/provider, desc: works without the cloud and without Terraform }
            - { pkg: github.com/tfsync/tfsync/internal/terraform, desc: works without the cloud and without Terraform }
            - { pkg: github.com/oracle/oci-go-sdk, desc: works without the cloud and without Terraform }
        foundation:
          list-mode: lax
          files:
            - "**/internal/model/*.go"
            - "**/internal/schema/*.go"
            - "**/internal/ocisim/*.go"
            - "!$test"
          allow:
            - github.com/tfsync/tfsync/internal/model
          deny:
            - { pkg: github.com/tfsync/tfsync/internal, desc: depends on no other part of the product }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
