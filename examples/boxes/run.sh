#!/bin/sh
# Turn the boxes on the bundled images into masks: run.sh [--pretrained]
set -eu
cd "$(dirname "$0")"

graphcut mincut ../../images --marks boxes.json "$@" --resume \
    --coco out/masks.json \
    --outlines 'out/yolo/{name}.txt' \
    --overlay 'out/previews/{name}.jpg'
