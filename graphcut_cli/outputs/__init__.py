"""What a result can be written as. `table` lists every output."""
