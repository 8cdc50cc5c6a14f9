# Updates daily and publishes to GitHub Pages. In your copy of the gaptracker repository:
#   1. Save this file as .github/workflows/pages.yml.
#   2. Under Settings > Pages, set the source to "GitHub Actions".
#   3. Add the secret HOME_PASSPHRASE (`openssl rand -base64 32`), and keep a copy of it.
#      The secrets HEARTBEAT_URL, NOTIFY_URL, AA_API_KEY and HUB_API_KEY are optional.
#   4. Optionally, commit your config.toml and catalog.toml, with no secrets, in settings/.
#   5. Run the workflow once by hand with "first run" ticked.
#
# Between runs the home is an asset of the draft release "home": git refuses files over 100 MB, and
# a cache is evicted after 7 idle days. An asset may be 2 GiB. Never publish that draft: where
# releases are immutable, a published one takes no more files. The home holds data that may not be
# republished, so it is encrypted.
name: Pages

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
    inputs:
      first_run:
        description: "First run: start with an empty home if none is saved"
        type: boolean
      accept:
        description: "Let in what the last run refused or held (fetch --accept)"
        type: boolean

concurrency: pages

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      GAPTRACKER_HOME: ${{ github.workspace }}/home
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install -c constraints.txt .
      - id: pages
        uses: actions/configure-pages@v6

      - name: Restore the home
        env:
          GH_TOKEN: ${{ github.token }}
          PASSPHRASE: ${{ secrets.HOME_PASSPHRASE }}
          FIRST_RUN: ${{ inputs.first_run }}
        # Any failure stops the job, so an empty home never takes the place of a saved one.
        run: |
          : "${PASSPHRASE:?Set the secret HOME_PASSPHRASE}"
          mkdir "$GAPTRACKER_HOME"
          if [ "$FIRST_RUN" = true ] && ! gh release view home > /dev/null; then
            gh release create home --draft --title "Saved home (do not publish)" \
              --notes "The tracker's saved state, encrypted."
            newest=""
          else
            newest=$(gh release view home --json assets \
              --jq '[.assets[] | select(.state == "uploaded") | .name] | max // ""')
          fi
          if [ -n "$newest" ] || [ "$FIRST_RUN" != true ]; then
            gh release download home --pattern "${newest:?No home is saved}" --output - |
              gpg --batch --passphrase-fd 3 --decrypt 3<<< "$PASSPHRASE" |
              tar -xzf - -C "$GAPTRACKER_HOME"
          fi
          if [ -d settings ]; then cp settings/*.toml "$GAPTRACKER_HOME"; fi

      - name: Update
        id: update
        env:
          ACCEPT: ${{ inputs.accept }}
          GAPTRACKER_AA_API_KEY: ${{ secrets.AA_API_KEY }}
          GAPTRACKER_BASE_URL: ${{ steps.pages.outputs.base_url }}
          GAPTRACKER_HEARTBEAT_URL: ${{ secrets.HEARTBEAT_URL }}
          GAPTRACKER_HUB_API_KEY: ${{ secrets.HUB_API_KEY }}
          GAPTRACKER_NOTIFY_URL: ${{ secrets.NOTIFY_URL }}
        # With status 3 a source failed or is in doubt. The site says so, and is published.
        run: |
          if [ "$ACCEPT" = true ]; then gaptracker fetch --accept || [ $? -eq 3 ]; fi
          status=0
          gaptracker update --out public || status=$?
          echo "status=$status" >> "$GITHUB_OUTPUT"
          [ "$status" -eq 0 ] || [ "$status" -eq 3 ]

      - name: Save the home
        # Also after a failed build, since the day's downloads cannot be had again.
        if: ${{ !cancelled() && steps.update.outputs.status != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PASSPHRASE: ${{ secrets.HOME_PASSPHRASE }}
        # The newest three are kept. An older one goes only once the new one is up.
        run: |
          saved="home-$(date -u +%Y%m%dT%H%M%S).tar.gz.gpg"
          gaptracker backup home.tar.gz
          gpg --batch --passphrase-fd 3 --symmetric --compress-algo none \
            --output "$saved" home.tar.gz 3<<< "$PASSPHRASE"
          gh release upload home "$saved"
          gh release view home --json assets --jq '[.assets[].name] | sort | .[:-3][]' |
            xargs -r -n 1 gh release delete-asset --yes home

      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v5

      - name: Report a failed source
        if: steps.update.outputs.status == '3'
        run: |
          echo "::error::A source failed or is in doubt. The site shows its last good data."
          exit 1

  # GitHub turns a schedule off after 60 days without activity in the repository.
  keep-alive:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - name: Commit if nobody has for 45 days
        run: |
          if [ "$(git log -1 --format=%ct)" -lt "$(date -d '45 days ago' +%s)" ]; then
            git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
              commit --allow-empty -m "Keep the schedule alive"
            git push
          fi
