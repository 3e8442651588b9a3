version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, lll, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    lll: { line-length: 120, tab-width: 4 }
    depguard:
      # Imports point down the layers of docs/architecture.md. Each rule names one more layer,
      # from the bottom, and keeps it and those below it from the next one up.
      rules:
        data:
          list-mode: lax
          files: ["!$test", &data "**/internal/{model,schema,didyoumean,secret}/**"]
          allow:
            - github.com/tfsync/tfsync/internal/model
            - github.com/tfsync/tfsync/internal/schema
            - github.com/tfsync/tfsync/internal/didyoumean
            - github.com/tfsync/tfsync/internal/secret
          deny:
            - pkg: github.com/tfsync/tfsync/internal
        below-the-folder:
          files:
            - "!$test"
            - &offline "**/internal/{hclgen,workbook,generate,merge,choose,explain,report,risk,netrule,audit,origin}/**"
            - &formats "**/internal/tf/{state,lang,eval,datafile,splice,plan}/**"
          deny:
            - pkg: github.com/tfsync/tfsync/internal/importer
            - pkg: github.com/tfsync/tfsync/internal/git
            - pkg: github.com/tfsync/tfsync/internal/tf/exec
            - pkg: github.com/tfsync/tfsync/internal/project
        below-the-cloud:
          files: ["!$test", *data, *offline, *formats, &folder "**/internal/{importer,git,tf/exec,project}/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/oci
            - pkg: github.com/oracle/oci-go-sdk
        below-the-decisions:
          files: ["!$test", *offline, *formats, *folder, &cloud "**/internal/oci/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/live
            - pkg: github.com/tfsync/tfsync/internal/export
            - pkg: github.com/tfsync/tfsync/internal/resync
            - pkg: github.com/tfsync/tfsync/internal/inputs
            - pkg: github.com/tfsync/tfsync/internal/bind
            - pkg: github.com/tfsync/tfsync/internal/adopt
            - pkg: github.com/tfsync/tfsync/internal/relocate
        below-the-workflows:
          files:
            ["!$test", *offline, *formats, *folder, *cloud, "**/internal/{live,export,resync,inputs,bind,adopt,relocate}/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/app
        below-the-command-line:
          files: ["!$test", "**/internal/**", "!**/internal/cli/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/cli
            - pkg: github.com/tfsync/tfsync/internal/demo
            - pkg: github.com/spf13
        only-the-demo-embeds-the-simulator:
          files: ["!$test", "**/internal/**", "!**/internal/{demo,ocisim,testbed}/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/ocisim
        the-simulator-shares-no-code-with-the-product:
          list-mode: lax
          files: ["!$test", "**/internal/ocisim/**"]
          allow:
            - github.com/tfsync/tfsync/internal/ocisim
          deny:
            - pkg: github.com/tfsync/tfsync/internal
        only-for-tests:
          files: ["!$test", "!**/e2e/**", "!**/internal/{testbed,workbook/booktest}/**"]
          deny:
            - pkg: github.com/tfsync/tfsync/internal/testbed
            - pkg: github.com/tfsync/tfsync/internal/workbook/booktest

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
