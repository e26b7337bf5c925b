"""An object's shape as the pretrained networks see it: odds per pixel, for a cut to decide on."""
