"""The pretrained networks on disk: fetching, checking, preparing and opening them."""
