#!/bin/bash
# Stands in for an srun that has the Pyxis plugin. It notes the flags in $TRACE, and has the real srun
# start Apptainer in their place. An image here is a file that names a folder.
set -eu

store=${0%/*/*}/pyxis
srun_flags=() pyxis_flags=() mounts=() image='' name='' save='' node=''
while [[ $1 == --* ]]; do
  case $1 in
    --container-image=*) image=${1#*=} ;;
    --container-name=*) name=${1#*=} ;;
    --container-save=*) save=${1#*=} ;;
    --container-mounts=*) IFS=, read -ra mounts <<<"${1#*=}" ;;
    --nodelist=*) node=${1#*=} ;;
  esac
  if [[ $1 == --?(no-)container-* ]]; then pyxis_flags+=("$1"); else srun_flags+=("$1"); fi
  shift
done
((${#pyxis_flags[@]})) || exec /usr/bin/srun "${srun_flags[@]}" "$@"
echo "srun ${srun_flags[*]} ${pyxis_flags[*]} $*" >>"$TRACE"

# A name means something on one node only.
root=$store/$node-${name:-unnamed-$$}
if [[ ! -d $root ]]; then
  mkdir -p "$store"
  cp -a "$(<"${image:?there is no container $name on $node}")" "$root"
fi
if [[ $save && ! -e $store/../cannot-save ]]; then # A failed save leaves srun's status at 0.
  cp -a "$root" "$root-saved-$$"
  echo "$root-saved-$$" >"$save"
fi

flags=(--userns --writable --cleanenv --no-mount 'home,cwd,tmp,bind-paths' --pwd / --env FROM_IMAGE=image)
# As for an image with PYTORCH_VERSION. DRIVER tells what enroot's hook would have been asked for.
flags+=(--env RANK=0 --env LOCAL_RANK=0)
if [[ ${srun_flags[*]} == *,NVIDIA_VISIBLE_DEVICES,NVIDIA_DRIVER_CAPABILITIES* ]]; then
  flags+=(--env "DRIVER=$NVIDIA_VISIBLE_DEVICES:${NVIDIA_DRIVER_CAPABILITIES//,/+}")
fi
for mount in "${mounts[@]}"; do
  IFS=: read -r _ target _ <<<"$mount"
  mkdir -p "$root$target"
  flags+=(--bind "$mount")
done
exec /usr/bin/srun "${srun_flags[@]}" "$(type -P apptainer)" --silent exec "${flags[@]}" "$root" "$@"
