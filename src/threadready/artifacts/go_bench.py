"""The output of `go test -bench`. Each line that `-count` repeats is a sample."""

import re

from threadready.artifacts.model import Artifact, MalformedError, Measurement

_NAME = re.compile(r"(Benchmark\S*)(?=\s+\S)")
_NUMBERS = re.compile(r"\s+\d+((?:\s+(?:[-+]?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|Inf)|NaN)\s+\S+)+)\s*")
_FAILED = re.compile(r"--- FAIL: (Benchmark\S*)")
_VERDICT = re.compile(r"(PASS|FAIL|ok)(?:\s+(\S*)|$)")
_PROCESSORS = re.compile(r"-\d+$")


def read(text: str) -> Artifact:
    reader, lines = _Reader(), text.splitlines()
    for line in lines:
        reader.take(line)
    if reader.running:
        raise MalformedError("is cut short in the middle of a benchmark", len(lines))
    partial = reader.lacks_verdict or reader.unfinished
    doubts = ("no PASS, ok or FAIL line follows its results, so it is cut short or filtered",) if partial else ()
    return Artifact("go test -bench", measurements=[reader.measurement(*key) for key in reader.runs], doubts=doubts)


class _Reader:
    def __init__(self) -> None:
        self.runs: dict[tuple[str, str], dict[str, list[float]]] = {}
        self.errors: dict[tuple[str, str], str] = {}
        # The benchmarks whose package has given no verdict yet.
        self.unfinished: set[tuple[str, str]] = set()
        self.package, self.running, self.lacks_verdict = "", "", False

    def take(self, line: str) -> None:
        # What a benchmark prints comes between its name and its numbers.
        if name := _NAME.match(line):
            self.running, line = name[1], line[name.end() :]
        if self.running and (numbers := _NUMBERS.fullmatch(line)):
            metrics, fields = self.runs.setdefault((self.package, self.running), {}), numbers[1].split()
            for value, unit in zip(fields[::2], fields[1::2], strict=True):
                metrics.setdefault(unit, []).append(float(value))
            self.unfinished.add((self.package, self.running))
            self.running = ""
        elif failed := _FAILED.search(line):
            self.fail(failed[1])
        elif line.startswith("pkg: "):
            self.lacks_verdict |= bool(self.unfinished)
            self.unfinished.clear()
            self.package = line[5:].strip()
        elif verdict := _VERDICT.match(line):
            if verdict[1] == "FAIL":
                self.errors.update(dict.fromkeys(self.unfinished - self.errors.keys(), "the run of its package failed"))
                self.fail(self.running)
                if verdict[2] and all(package != verdict[2] for package, _ in self.errors):
                    self.package = verdict[2]
                    self.fail("[package]")
            self.unfinished.clear()
            self.running = ""

    def fail(self, name: str) -> None:
        if name:
            self.runs.setdefault((self.package, name), {})
            self.errors[self.package, name] = "it failed"
        self.running = ""

    def measurement(self, package: str, name: str) -> Measurement:
        (unit, samples), *others = self.runs[package, name].items() or [("ns/op", [])]
        bare = _PROCESSORS.sub("", name)
        owners = ("", f"{package.rpartition('/')[2]}.", f"{package} ")
        return Measurement(
            f"{package} {name}".strip(),
            unit,
            samples,
            error=self.errors.get((package, name)) or self.errors.get((package, bare)),
            aliases=tuple(owner + form for owner in owners for form in (bare, name)),
            others=tuple(Measurement(other, other, values) for other, values in others),
        )
