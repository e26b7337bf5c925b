# Label the beads on six trays from the labels of the first. The last tray is empty.

out/report.csv: out/labels.png
	graphcut mincut out/trays/ --like out/trays/0.png out/labels.png \
	    -o out/found/ --overlay out/previews/ --report $@

out/labels.png: make_images.py
	python make_images.py out
