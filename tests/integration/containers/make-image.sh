#!/usr/bin/env bash
# make-image.sh APPTAINER_BIN FOLDER: builds a small image out of this machine's own programs.
#
#   image.tar   as `docker save` writes it
#   image.sif   as Apptainer pulls it
#   registry/   what a registry serves: `manifest`, and blobs named by their digests
set -euo pipefail
umask 022

PATH=$1:$PATH
programs=(
  awk base64 basename bash cat chmod chown cp cut date dirname env find fold git grep head id ln ls mkdir mkfifo
  mktemp mv printenv readlink rm rmdir sed setsid sh sleep sort stdbuf tail tar tee touch tr uname wc which
)
# PyTorch and conda, which tests mount, expect these of any image.
libraries=(lib{dl.so.2,m.so.6,pthread.so.0,resolv.so.2,rt.so.1,util.so.1})

copy_programs() {
  local name libc
  mkdir -p root/{dev,etc,opt,proc,root,sys,tmp,usr/{bin,lib,lib64,local/bin},var/tmp}
  ln -s usr/{bin,lib,lib64} root
  for name in "${programs[@]}"; do
    cp "$(PATH=/usr/bin:/bin type -P "$name")" root/usr/bin
  done
  { ldd root/usr/bin/* || true; } | grep -o '[[:space:]]/[^ ]*\.so[^ ]*' | sort -u | xargs cp --parents -t root
  libc=$(ldd root/usr/bin/sh | grep -o '/[^ ]*/libc\.so\.6')
  cp --parents -t root "${libraries[@]/#/${libc%/*}/}"
}

add_own_files() {
  echo 'root:x:0:0:root:/root:/bin/sh' >root/etc/passwd
  echo 'root:x:0:' >root/etc/group
  echo 'from the image' >root/etc/marker
  # Images of the Red Hat family have folders that not even their owner may write to.
  chmod 555 root/usr/lib64
}

digest() { sha256sum <"$1" | cut -c-64; }

# descriptor MEDIA_TYPE FILE: puts the file in the registry, and prints what names it.
descriptor() {
  cp "$2" "registry/sha256:$(digest "$2")"
  printf '{"mediaType":"application/vnd.oci.image.%s","size":%s,"digest":"sha256:%s"}' \
    "$1" "$(stat -c %s "$2")" "$(digest "$2")"
}

cd "$2"
copy_programs
add_own_files
tar -C root --owner=0 --group=0 -cf layer.tar .
cat >config.json <<CONFIG
{
  "architecture": "$(dpkg --print-architecture)",
  "os": "linux",
  "config": {
    "Env": ["PATH=/opt/image/bin:/usr/local/bin:/usr/bin:/bin", "FROM_IMAGE=image", "OVERRIDDEN=image", "LANG=C.UTF-8"],
    "Entrypoint": ["/bin/sh", "-c", "exit 99"],
    "WorkingDir": "/opt"
  },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(digest layer.tar)"] }
}
CONFIG

echo '[{"Config":"config.json","Layers":["layer.tar"]}]' >manifest.json
tar -cf image.tar manifest.json config.json layer.tar
apptainer --silent build --disable-cache --mksquashfs-args '-comp lz4' image.sif docker-archive:image.tar

mkdir registry
printf '{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":%s,"layers":[%s]}' \
  "$(descriptor config.v1+json config.json)" "$(descriptor layer.v1.tar layer.tar)" >registry/manifest

chmod -R u+w root
rm -r root layer.tar config.json manifest.json
