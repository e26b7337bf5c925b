"""Image files, with a module for each way of storing one."""
