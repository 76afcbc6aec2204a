#!/bin/bash
# Eight threads that compile for AMD at once get the bytes that one gets.
#   amd_threads.sh DIGEST
set -euo pipefail
inputs=(examples/*.shader_test tests/scripts/modern/{barriers,images,lookups}-*.shader_test)
alone=$("$1" --amd 1 "${inputs[@]}")
together=$("$1" --amd 8 "${inputs[@]}")
echo "$together"
[ "$alone" = "$together" ] && [[ $alone != *' refused '* ]]
