# shellcheck shell=bash
# What demo, test and bench share. They source this file, which moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
export DBT_SEND_ANONYMOUS_USAGE_STATS=false DO_NOT_TRACK=1 PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1

fail() {
  echo "scripts/$(basename "$0"): $*" >&2
  exit 1
}

maven() {
  local mvn
  mvn=$(scripts/tools maven) && "$mvn" --batch-mode --no-transfer-progress "$@"
}

# False when the parent POM cannot be resolved. Any other fault of the build ends the script.
jenkins_resolves() {
  local output
  # Nothing is bound to this phase, so Maven only reads the POM.
  output=$(maven --quiet pre-clean 2>&1) && return
  [[ $output == *'Non-resolvable parent POM'* ]] || fail "Maven cannot read pom.xml:"$'\n'"$output"
  echo "The plugin's parent POM cannot be resolved: this network does not reach Jenkins' Maven repository." >&2
  return 1
}

build_pages() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
  npm run --silent build
}
