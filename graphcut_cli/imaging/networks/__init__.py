"""The pretrained networks: their forward passes, their files, and running them."""
