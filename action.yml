name: peruse
description: Scan or verify a web app in Chromium, and keep one comment about it on the pull request.
branding:
  icon: eye
  color: purple

inputs:
  command:
    description: scan, compare, verify, run or focus-group.
    default: scan
  url:
    description: The app's address, else the one in peruse.yaml.
  old:
    description: For compare, the old build, as an address or the folder of a saved scan.
  since:
    description: For scan and compare, the git revision whose differences to go to first.
  profile:
    description: A run profile of peruse.yaml.
  session-profile:
    description: A login profile of peruse.yaml. Give its variables under env.
  start-command:
    description: Starts the app, which is stopped after the run.
  start-path:
    description: The page to start on.
  instructions:
    description: What verify is to check.
  fail-on:
    description: The least severity that fails the step, or none. For compare also change, or major,change.
  args:
    description: More arguments, one a line, such as --timeout=5m. No shell reads them.
  working-directory:
    description: Where peruse runs and looks for peruse.yaml.
    default: .
  name:
    description: Names the comment and the artifact. Give each job of a matrix its own.
    default: ${{ github.job }}
  comment:
    description: Whether to comment on the pull request, which needs the permission to write pull requests.
    default: "true"
  token:
    description: Used for the comment alone.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 for a result, 1 for a failed verdict or a met fail-on, and 2 for no result.
    value: ${{ steps.run.outputs.exit-code }}
  result:
    description: The path of the result as JSON.
    value: ${{ steps.run.outputs.dir }}/result.json
  dir:
    description: The folder that holds the result and the run's folder.
    value: ${{ steps.run.outputs.dir }}

# Inputs reach a script only as variables, so that no text of theirs is run.
runs:
  using: composite
  steps:
    - name: Look at the runner
      id: runner
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        source=$(find . -type f -not -path './.git/*' -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -)
        echo "source=$source" >>"$GITHUB_OUTPUT"
        # From 1.21 on, Go fetches the release that peruse needs, and the app keeps its own.
        if [ -n "$(GOTOOLCHAIN=local go env GOVERSION 2>/dev/null | awk -F. '$2 + 0 >= 21')" ]; then
          echo "go=true" >>"$GITHUB_OUTPUT"
        fi

    - name: Download the release
      id: release
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        # Any other ref, or a release that cannot be had, is built from its source.
        if [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] &&
          sh "$GITHUB_ACTION_PATH/scripts/install" "$RUNNER_TEMP/peruse-bin" "$ACTION_REF" "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases"; then
          echo "installed=true" >>"$GITHUB_OUTPUT"
        fi

    - name: Restore peruse
      id: cache
      if: steps.release.outputs.installed != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/peruse-bin
        key: peruse-${{ runner.os }}-${{ runner.arch }}-${{ steps.runner.outputs.source }}

    - name: Install Go
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true' && steps.runner.outputs.go != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build peruse
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        unset GOOS GOARCH GOFLAGS
        CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off go build -trimpath -ldflags='-s -w' -buildvcs=false -o "$RUNNER_TEMP/peruse-bin/" .

    # Saved now, since a job that fails saves nothing at its end.
    - name: Keep peruse for the next run
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/peruse-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Install what the runner lacks
      shell: bash
      run: |
        peruse=$RUNNER_TEMP/peruse-bin/peruse
        browser=$("$peruse" install-browser --check 2>/dev/null || "$peruse" install-browser)
        echo "$browser"
        # Ubuntu denies a downloaded browser its sandbox, and its Arm runners have no other.
        # A machine that outlives the job is its owner's to change.
        if [[ $RUNNER_ENVIRONMENT = github-hosted && $browser = */peruse/browsers/* ]] &&
          [ "$(sysctl -n kernel.apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ]; then
          printf 'abi <abi/4.0>,\nprofile peruse-browser "%s" flags=(unconfined) {\n  userns,\n}\n' "$browser" |
            sudo -n apparmor_parser --replace ||
            echo "::warning::The browser may not get its sandbox. If you trust the app, give --no-sandbox under args."
        fi
        "$peruse" install-browser --axe || echo "::warning::axe-core could not be installed, so its rules will not run."

    - name: Run peruse
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_SESSION_PROFILE: ${{ inputs.session-profile }}
        INPUT_START_COMMAND: ${{ inputs.start-command }}
        INPUT_START_PATH: ${{ inputs.start-path }}
        INPUT_INSTRUCTIONS: ${{ inputs.instructions }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        # On Windows, bash would turn --start-path=/login into a path of its own.
        MSYS2_ARG_CONV_EXCL: "*"
      run: |
        case $INPUT_COMMAND in
          scan | compare | verify | run | focus-group) ;;
          *)
            echo "::error::The input \"command\" must be scan, compare, verify, run or focus-group."
            exit 2
            ;;
        esac

        args=("$INPUT_COMMAND")
        add() { if [ -n "$2" ]; then args+=("--$1=$2"); fi; }
        add url "$INPUT_URL"
        add since "$INPUT_SINCE"
        add profile "$INPUT_PROFILE"
        add session-profile "$INPUT_SESSION_PROFILE"
        add start-command "$INPUT_START_COMMAND"
        add start-path "$INPUT_START_PATH"
        add instructions "$INPUT_INSTRUCTIONS"
        add fail-on "$INPUT_FAIL_ON"
        while read -r line; do
          line=${line%$'\r'}
          if [[ $line =~ ^(--[a-z-]+)\ +(.*)$ ]]; then
            args+=("${BASH_REMATCH[1]}=${BASH_REMATCH[2]}")
          elif [ -n "$line" ]; then
            args+=("$line")
          fi
        done <<<"$INPUT_ARGS"
        if [ "$INPUT_COMMAND" = compare ] && [ -n "$INPUT_OLD" ]; then
          args+=("$INPUT_OLD")
        fi

        # The log quotes the app, whose text must not be taken for a workflow command.
        # It joins standard output, since the runner keeps no order between the two.
        dir=$(mktemp -d "$RUNNER_TEMP/peruse-XXXXXXXX")
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        code=0
        "$RUNNER_TEMP/peruse-bin/peruse" "${args[@]}" --output "$dir" --json 2>&1 >"$dir/result.json" || code=$?
        printf '\n::%s::\n' "$resume"

        rm -f "$dir/latest" # the upload would follow the link, and hold the run twice
        printf 'exit-code=%s\ndir=%s\n' "$code" "$dir" >>"$GITHUB_OUTPUT"

    - name: Upload the reports
      uses: actions/upload-artifact@v7
      continue-on-error: true
      with:
        name: peruse-${{ inputs.name }}
        path: ${{ steps.run.outputs.dir }}
        overwrite: true

    - name: Write the summary and the comment
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_COMMENT: ${{ inputs.comment }}
        RUN_DIR: ${{ steps.run.outputs.dir }}
        RUN_CODE: ${{ steps.run.outputs.exit-code }}
      run: |
        comment=("$RUNNER_TEMP/peruse-bin/peruse" comment "$RUN_DIR/result.json" "--name=$INPUT_NAME" "--exit-code=$RUN_CODE")
        "${comment[@]}" --print >>"$GITHUB_STEP_SUMMARY" || echo "::warning::peruse could not write the job summary."
        if [ "$INPUT_COMMENT" = true ]; then
          "${comment[@]}" || echo "::warning::peruse could not comment on the pull request; this step's log says why."
        fi

    - name: End as peruse did
      shell: bash
      env:
        RUN_CODE: ${{ steps.run.outputs.exit-code }}
      run: exit "$RUN_CODE"
