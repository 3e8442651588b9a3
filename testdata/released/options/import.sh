#!/bin/sh
# Written by tfsync. Imports each object below into the state, one run of
# Terraform apiece. It skips what the state already holds, so it is safe to run
# again. "tfsync import" and "tfsync repair" do the same in one step.
#
# It finds the code from where it lies. TERRAFORM names another binary.
# Exit status: 0 done, 1 error, 2 an address or object is bound otherwise.
#
# Names are data, whatever characters they hold:
# shellcheck disable=SC1003,SC1112,SC2016
set -u

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# Some CI wrappers print Terraform's errors on standard output.
quiet() {
  said=$("$tf" "$@") && return
  case $said in '[command]'*) printf '%s\n' "$said" | sed -e 1d -e '/^::/d' >&2 ;; esac
  return 1
}

# Runs Terraform without the lines that a CI wrapper adds to its output.
plain() {
  said=$("$tf" "$@") || return
  printf '%s\n' "$said" | sed -e '1{/^\[command\]/d;}' -e 's/::debug::[A-Za-z]* exited with code [0-9]*\.$//' -e '/^::/d'
}

cd -- "$(dirname -- "$0")" || exit 1
for file in *.tofu *.tofu.json; do
  [ ! -e "$file" ] || TERRAFORM=${TERRAFORM:-tofu}
done
tf=${TERRAFORM:-$(command -v terraform || command -v tofu)}
[ -n "$tf" ] || fail 'Neither terraform nor tofu is on PATH: install one, or set TERRAFORM.'
# A wrapper would store the state as an output of the job's step.
export GITHUB_OUTPUT=/dev/null
[ -d "${TF_DATA_DIR:-.terraform}/providers" ] || quiet init -input=false ||
  fail 'init failed, so nothing was imported.'
state=$(plain show -no-color) || fail 'The state cannot be read, so nothing was imported.'

# One line for each object: its address, a tab, and its id.
tab=$(printf '\t')
nl='
'
held=$nl$(printf '%s\n' "$state" | awk '
  /^# / { address = substr($0, 3); if (!sub(/:( \(tainted\))?$/, "", address)) address = "" }
  /^data / { address = "" }
  /^    id +=/ && address != "" { sub(/^[^"]*"/, ""); sub(/"$/, ""); print address "\t" $0; address = "" }
')$nl
imported=0 skipped=0 conflicts=0 failed=0 backup=

holds() {
  case $held in *"$1"*) return 0 ;; esac
  return 1
}

conflict() {
  printf '%s\n' "$1" >&2
  conflicts=$((conflicts + 1))
}

back_up() {
  backup=.tfsync/backups/$(date -u +%Y%m%dT%H%M%SZ).tfstate
  (umask 077 && mkdir -p .tfsync/backups && echo '*' >.tfsync/.gitignore && plain state pull >"$backup") ||
    fail 'The state cannot be backed up, so no entry was replaced.'
}

# adopt ADDRESS IMPORT_ID [ID_IN_STATE [STALE_ID_TO_REPLACE]]
adopt() {
  id=${3:-$2}
  if holds "$nl$1$tab$id$nl"; then
    skipped=$((skipped + 1))
    return
  fi
  if [ "${id#ocid1.}" != "$id" ] && holds "$tab$id$nl"; then
    conflict "$1: another address already holds $id"
    return
  fi
  if [ $# -eq 4 ] && holds "$nl$1$tab$4$nl"; then
    [ -n "$backup" ] || back_up
    quiet state rm "$1" || fail "The stale entry of $1 cannot be removed."
  elif holds "$nl$1$tab"; then
    conflict "$1 is bound to another ID, not to $id"
    return
  fi
  if quiet import -input=false "$1" "$2"; then
    printf 'Imported %s\n' "$1"
    imported=$((imported + 1))
  else
    printf 'Cannot import %s\n' "$1" >&2
    failed=$((failed + 1))
  fi
}

adopt 'oci_identity_compartment.root_app' 'ocid1.compartment.oc1..aaaaaaaalwuzfj47rkeonv6xyvikhiytnzbchmqtqas465va75flsr3sbslq'
adopt 'oci_core_boot_volume.app_old' 'ocid1.bootvolume.oc1.iad.aaaaaaaaqifsspyhxlvn6oljlhavowhyjaintkbo3erjpzw6g5er2fktaqrq'
adopt 'oci_core_vcn.app_main' 'ocid1.vcn.oc1.iad.aaaaaaaaac37bx3jrnwiswcujnyml5uhjxzjoyzvapphqli5r4zyncp3zdiq'
adopt 'oci_core_default_dhcp_options.app_main' 'ocid1.dhcpoptions.oc1.iad.aaaaaaaazckkefolu4oiytw24lpqbd64hcnl3jvmly7hwm7pvgs6n2re6fda'
adopt 'oci_core_internet_gateway.app_internet' 'ocid1.internetgateway.oc1.iad.aaaaaaaauea2dizpcuxrbchroi3yxnnliaqpht5y2ydwc3echtmbzb73czia'
adopt 'oci_core_default_route_table.app_main' 'ocid1.routetable.oc1.iad.aaaaaaaa42bo6qq4iwjta4bzbllr4p34otq26qbr6247xww5nx54qpy5dzsq'
adopt 'oci_core_default_security_list.app_main' 'ocid1.securitylist.oc1.iad.aaaaaaaarikizqvilrtixkwjv7jghcj4ode4pnybqb2minzzggv67vsbvtzq'
adopt 'oci_core_network_security_group.app_web' 'ocid1.networksecuritygroup.oc1.iad.aaaaaaaawgavr6hporrc5vgx4oahsfm375ch7xybc3nt3virz4ehxtnp3aba'
adopt 'oci_core_subnet.app_web' 'ocid1.subnet.oc1.iad.aaaaaaaanvnscksaws7qj67mvwobqi4d2vkfovwhmybp6l2kvb32kckwheya'
adopt 'oci_core_instance.app_web_1' 'ocid1.instance.oc1.iad.aaaaaaaazgl2ketri7gwjdjyreqfkyap4voopdu66d34kv4tr3nvuggawjfa'
adopt 'oci_core_network_security_group_security_rule.app_web_ingress_tcp_443_any' 'networkSecurityGroups/ocid1.networksecuritygroup.oc1.iad.aaaaaaaawgavr6hporrc5vgx4oahsfm375ch7xybc3nt3virz4ehxtnp3aba/securityRules/5WULDP27IZ' '5WULDP27IZ'
adopt 'oci_core_volume.app_data' 'ocid1.volume.oc1.iad.aaaaaaaacya2nk6lf3y5qvwero6axuaiiimv2y24vufprrz43ndniwdk4s5q'
adopt 'oci_core_volume_attachment.app_web_1_data' 'ocid1.volumeattachment.oc1.iad.aaaaaaaahprlwjnkz5jlmehrdjxf3b6g4vc762vf5lhlnp3vynbzp5d27dxa'
adopt 'oci_load_balancer_load_balancer.app_shop' 'ocid1.loadbalancer.oc1.iad.aaaaaaaae5g7hxs4p7gnzmezdgklpkfdfgdewszrfayiaa6bsmncmsz75f4q'
adopt 'oci_load_balancer_backend_set.app_web' 'loadBalancers/ocid1.loadbalancer.oc1.iad.aaaaaaaae5g7hxs4p7gnzmezdgklpkfdfgdewszrfayiaa6bsmncmsz75f4q/backendSets/web'
adopt 'oci_load_balancer_backend.app_web_10_0_1_2_8080' 'loadBalancers/ocid1.loadbalancer.oc1.iad.aaaaaaaae5g7hxs4p7gnzmezdgklpkfdfgdewszrfayiaa6bsmncmsz75f4q/backendSets/web/backends/10.0.1.2:8080'
adopt 'oci_load_balancer_listener.app_http' 'loadBalancers/ocid1.loadbalancer.oc1.iad.aaaaaaaae5g7hxs4p7gnzmezdgklpkfdfgdewszrfayiaa6bsmncmsz75f4q/listeners/http'

echo "$imported imported, $skipped already in the state, $conflicts bound otherwise, $failed failed."
[ "$failed" -eq 0 ] || exit 1
[ "$conflicts" -eq 0 ] || exit 2
