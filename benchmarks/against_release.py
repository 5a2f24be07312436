"""Times this checkout against release 0.1.0, on that release's own example course."""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from collections import defaultdict

from run import HANDOUT, HERE, batch, emptied, r_html, timed, workplace

RELEASE = "31df556"
LECTURE = "aulas/tres-paradigmas.md"
EDIT = "a word edited, until `serve` gives the deck"


def installed_release(work):
    """Its Python, in an environment of its own, and its example course."""
    source, python = work / "release", work / "venv/bin/python"
    for command in (
        ["git", "clone", "--quiet", HERE.parent, source],
        ["git", "-C", source, "checkout", "--quiet", RELEASE],
        [sys.executable, "-m", "venv", work / "venv"],
        [python, "-m", "pip", "install", "--quiet", source],
    ):
        subprocess.run(command, check=True)
    return python, source / "scenarios"


class Contender:
    def __init__(self, python, folder, examples):
        # -P keeps the current folder's package out of the release's way.
        self.command, self.folder = [python, "-P", "-m", "reportgen"], folder
        self.course = shutil.copytree(examples, folder / "course")
        self.text = (self.course / LECTURE).read_text("utf-8")
        self.edits = 0
        self.seconds("build", self.course, "-o", folder / "site")

    def seconds(self, *arguments, cold=False):
        return timed([*self.command, *arguments], cold=cold)[0]

    def cold(self, scenario):
        (source := self.folder / "a.yaml").write_text(scenario)
        return self.seconds(
            "build", source, "-o", emptied(self.folder / "out"), "--only", "handout", cold=True
        )

    def edit(self):
        self.edits += 1
        word = f"palavra{self.edits}x"
        (self.course / LECTURE).write_text(f"{self.text}\n\n## Fim\n\n{word}\n", "utf-8")
        return word.encode()

    def rebuild(self):
        self.edit()
        return self.seconds("build", self.course, "-o", self.folder / "site")

    def recheck(self):
        self.edit()
        return self.seconds("check", self.course / LECTURE)

    def served_edits(self, count=9):
        command = [*self.command, "serve", self.course, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            site = re.search(r"http://\S+", server.stderr.readline())[0]
            time.sleep(8)  # for its first build of the whole course
            for _ in range(count):
                start, word = time.perf_counter(), self.edit()
                while (
                    word not in urllib.request.urlopen(f"{site}tres-paradigmas/slides.html").read()
                ):
                    time.sleep(0.01)
                yield time.perf_counter() - start
                time.sleep(1)
            server.terminate()


def compare(work, runs):
    python, examples = installed_release(work)
    both = [
        Contender(it, work / name, examples) for it, name in ((sys.executable, "a"), (python, "b"))
    ]
    # What starts from cold empties the cache, so it comes after the edits, which use it.
    cases = {
        "`build` after that edit": Contender.rebuild,
        "`check` of that lecture": Contender.recheck,
        "one handout from cold": lambda it: it.cold(HANDOUT + "prevalence: 0.011\n"),
        "40 handouts from cold": lambda it: it.cold(batch(40)),
    }
    seconds = defaultdict(list, {(EDIT, it): list(it.served_edits()) for it in both})
    for label, case in cases.items():
        for it in both * runs:
            seconds[label, it].append(case(it))
    print("| work | now | 0.1.0 | ratio |\n|---|---|---|---|")
    for label in (EDIT, *cases):
        now, then = (statistics.median(seconds[label, it]) for it in both)
        print(f"| {label} | {now:.2f} s | {then:.2f} s | {now / then:.2f} |")
    peer = statistics.median(r_html(work) for _ in range(runs))
    edit = statistics.median(seconds[EDIT, both[0]])
    print(f"\nR Markdown's HTML render takes {peer:.2f} s, {peer / edit:.1f} times that edit.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    with workplace() as work:
        compare(work, parser.parse_args().runs)
