# Save as .github/workflows/deburr.yml, and let Actions create pull requests in the settings.
# With no secret ANTHROPIC_API_KEY, the goal makes mechanical fixes only.
# The pull request does not start your CI by itself, since the default token opens it.
name: deburr

on:
  schedule:
    - cron: @cron
  workflow_dispatch:

permissions: {}

concurrency:
  group: deburr

jobs:
  # This job runs the project's code, and so may write nothing.
  goal:
    runs-on: ubuntu-latest
    timeout-minutes: @timeout
    permissions:
      contents: read
      pull-requests: read
    outputs:
      changed: ${{ steps.goal.outputs.changed }}
    steps:
      - uses: actions/checkout@@v5
        with:
          persist-credentials: false
      - name: Look for the last pull request
        id: last
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # On a line of its own, so that a failure fails the step.
          open=$(gh pr list --head deburr/nightly --json number --jq length)
          echo "open=$open" >> "$GITHUB_OUTPUT"
      - name: Install
        if: steps.last.outputs.open == '0'
        env:
          DEBURR_SOURCE: ${{ vars.DEBURR_SOURCE }}
        run: |
          @install
      - name: Run the goal
        id: goal
        if: steps.last.outputs.open == '0'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@@users.noreply.github.com'
          out="$RUNNER_TEMP/deburr" status=0
          mkdir "$out"
          @goal > "$out/result.json" || status=$?
          # Indented, so that no file name is read as Markdown.
          jq -r '"\(.reason)\n\(.turns) turns, \(.tokens) tokens"' "$out/result.json" |
            tr -d '\r' | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
          # Status 1 means that the goal is not met yet. The fixes that it kept are still verified.
          if [ "$status" -gt 1 ]; then exit "$status"; fi
          if [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ]; then
            @report > "$out/summary.md"
            git bundle create "$out/commits" "$GITHUB_SHA..HEAD"
            echo changed=true >> "$GITHUB_OUTPUT"
          fi
      - uses: actions/upload-artifact@@v5
        if: steps.goal.outputs.changed
        with:
          name: deburr
          path: ${{ runner.temp }}/deburr
          retention-days: 1

  pull-request:
    needs: goal
    if: needs.goal.outputs.changed
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@@v5
      - uses: actions/download-artifact@@v5
        with:
          name: deburr
          path: ${{ runner.temp }}/deburr
      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git fetch "$RUNNER_TEMP/deburr/commits" HEAD
          git push --force origin FETCH_HEAD:refs/heads/deburr/nightly
          gh pr create --head deburr/nightly --base "$GITHUB_REF_NAME" \
            --title 'Remove what deburr found' --body-file "$RUNNER_TEMP/deburr/summary.md"
