"""Reading the workspace's files into typed values that know their lines."""
