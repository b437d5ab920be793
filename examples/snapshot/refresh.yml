# A GitHub workflow that opens a pull request when a snapshot has changed. Copy it to .github/workflows.
on:
  schedule: [{cron: "0 5 * * 1-5"}]
permissions: {contents: write, pull-requests: write}
jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Install taintlint and log in to the clusters here.
      - run: taintlint snapshot --context prod --context staging
      - env: {GH_TOKEN: "${{ github.token }}"}
        run: |
          git add .taintlint && git diff --cached --quiet && exit
          git -c user.name=taintlint -c user.email=taintlint@example.com commit -m "Refresh the snapshots"
          git push --force origin HEAD:refs/heads/snapshots
          test -n "$(gh pr list --head snapshots)" || gh pr create --head snapshots --title "Refresh the snapshots" --body ""
