"""The ways in and out. Each is a folder of its own, and no other service imports one."""
