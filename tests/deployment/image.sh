#!/usr/bin/env bash
# Builds the Dockerfile without a Docker engine, then runs the browser tests against its command,
# as its user, on a read-only root. Needs root, and Debian's buildah and mmdebstrap.
# No registry is needed: a Debian system with Python stands in for the base image.
# Arguments go to pytest. BASE_TAR names a stand-in made earlier.
set -euo pipefail
cd "$(dirname "$0")/../.."
export BUILDAH_ISOLATION=chroot
work=$(mktemp -d)
chmod 755 "$work"
buildah() { command buildah --storage-driver vfs --root "$work/images" --runroot "$work/run" "$@"; }
trap 'kill "${server:-}" 2>/dev/null || true; cat "$work/log"; rm -rf "$work"' EXIT

base_tar=${BASE_TAR:-$work/base.tar}
[ -f "$base_tar" ] || mmdebstrap --variant=minbase --include=python3,python3-pip,python-is-python3 bookworm "$base_tar"
printf '[global]\nno-index = true\nfind-links = /wheels\nbreak-system-packages = true\n' >"$work/pip.conf"
base=$(buildah from scratch)
buildah add -q "$base" "$base_tar" /
buildah copy -q "$base" "$work/pip.conf" /etc/pip.conf
buildah config --env PATH=/usr/local/bin:/usr/bin:/bin "$base"
buildah commit -q --rm "$base" stand-in
.venv/bin/pip download -q -d "$work/wheels" --only-binary=:all: -r requirements.txt -c deploy/constraints.txt

buildah build -q --format docker --pull-never -v "$work/wheels:/wheels:ro" --build-arg BASE_IMAGE=stand-in -t neurarium .
container=$(buildah from --pull-never neurarium)
root=$(buildah mount "$container")
buildah inspect --type image neurarium >"$work/image.json"
config() { .venv/bin/python -c "import json; c = json.load(open('$work/image.json'))['Docker']['config']; print(*$1, sep='\n')"; }
mapfile -t command < <(config "c['Cmd']")
mapfile -t variables < <(config "c['Env']")
health=$(config "c['Healthcheck']['Test'][1:]")
user=$(config "[c['User']]")

test "${user%:*}" != 0
test ! -e "$root/app/tests"
test ! -e "$root/usr/bin/gcc"

export CACHE=$work/cache  # the volume
mkdir -m 1777 "$CACHE"
test -z "$(find "$root/app" -name '*.nbc')"  # nothing was compiled for the builder's processor

# There is no network namespace here, so the server is kept to loopback.
port=$(.venv/bin/python -c "from tests.harness import free_port; print(free_port())")
variables+=(STREAMLIT_SERVER_ADDRESS=127.0.0.1 "STREAMLIT_SERVER_PORT=$port")
# The tests compare the server's numbers with their own, so both must use the same BLAS kernels.
mapfile -t -O "${#variables[@]}" variables < <(env | grep -E '^OPENBLAS_(CORETYPE|L2_SIZE)=')
# shellcheck disable=SC2016
inside=(unshare --mount bash -ec '
  mount --bind "$0" "$0"; mount -o remount,bind,ro "$0"
  mount --bind "$CACHE" "$0/cache"
  mount -t tmpfs -o size=16m,mode=1777 tmpfs "$0/tmp"; mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
  mount -t tmpfs tmpfs "$0/sys"; mkdir -p "$0/sys/fs/cgroup"; echo "${QUOTA:-max} 100000" >"$0/sys/fs/cgroup/cpu.max"
  exec chroot --userspec="$1" "$0" env -i -C /app "${@:2}"' "$root" "$user" "${variables[@]}")

# An engine shows --cpus=1 to the container as this file; here only the file is there.
threads='from core.threads import usable_cores; from threadpoolctl import threadpool_info
print(max(usable_cores(), *(pool["num_threads"] for pool in threadpool_info())))'
test "$(QUOTA=100000 "${inside[@]}" python -c "$threads")" = 1

if "${inside[@]}" sh -c "$health" 2>/dev/null; then echo "Healthy with no server" && exit 1; fi
"${inside[@]}" "${command[@]}" >"$work/log" 2>&1 &
server=$!
for _ in $(seq 360); do "${inside[@]}" sh -c "$health" 2>/dev/null && break || sleep 0.5; done
"${inside[@]}" sh -c "$health"
test -n "$(find "$CACHE" -name '*.nbc')"

NEURARIUM_URL="http://localhost:$port" .venv/bin/pytest -m browser "$@"

kill -TERM "$server"
timeout 10 tail --pid="$server" -f /dev/null
if grep -q Traceback "$work/log"; then exit 1; fi
echo "The image builds, serves, reports its health and stops on SIGTERM."
