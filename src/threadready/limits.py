"""Sizes past which input is refused. docs/manual/limits.md lists them for users."""

MIB = 1 << 20

TEXT_FILE_BYTES = 10 * MIB
NESTING = 64
YAML_VALUES = 1_000_000
PATTERN_SECONDS = 2.0
PATTERN_REPEATS = 1_000_000
IMPLEMENTATION_FILE_BYTES = 100 * MIB
