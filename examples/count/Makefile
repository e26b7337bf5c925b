# Count and measure the nuclei of a generated field, and score the result: make
OUT ?= out

$(OUT)/nuclei.csv: $(OUT)/field.tif
	graphcut mincut $< --instances -o $(OUT)/labels.tif --overlay $(OUT)/overlay.png --table $@
	graphcut score $(OUT)/labels.tif $(OUT)/truth.tif

$(OUT)/field.tif: make_field.py
	python3 $< $(OUT)
