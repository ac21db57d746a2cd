# Expects maycrawl as a submodule at .github/actions/maycrawl.
name: robots.txt
on:
  pull_request:
  deployment_status:

permissions:
  contents: read

jobs:
  before-deploy:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: ./.github/actions/maycrawl
        with:
          robots: public/robots.txt
          compare-with: https://www.example.com

  after-deploy:
    if: github.event.deployment_status.state == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: ./.github/actions/maycrawl
        with:
          live: true
          wait: 120
