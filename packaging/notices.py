"""Writes the licences of all that is linked into the program, as two HTML pages.

Usage: python3 packaging/notices.py TARGET FOLDER

It copies each crate's licence files whole. Tools that go by a crate's declared licence leave out its fonts and the
code that it borrowed. It fails on a licence that is not accepted or has no text, and on a font that is not listed.
"""

import json
import re
import subprocess
import sys
from html import escape
from pathlib import Path

# The licences that a dependency may have, in order of preference, each with words that only its full text has.
ACCEPTED = {
    "MIT": "permission is hereby granted, free of charge, to any person obtaining a copy of this software",
    "Apache-2.0": "terms and conditions for use, reproduction, and distribution",
    "BSD-2-Clause": "redistributions in binary form must reproduce",
    "BSD-3-Clause": "to endorse or promote products",
    "ISC": "for any purpose with or without fee",
    "Zlib": "altered source versions must be plainly marked",
    "BSL-1.0": "machine-executable object code",
    "CC0-1.0": "statement of purpose",
    "Unicode-3.0": "unicode license v3",
    "OFL-1.1": "the goals of the open font license",
    "Ubuntu-font-1.0": "ubuntu font licence version 1.0",
}

# Credits that are only inside a font or a source file, with any licence that the crate does not declare.
CREDITS = {
    "dejavu": ("The DejaVu fonts.", []),
    "epaint_default_fonts": (
        "The fonts Hack, emoji-icon-font, Noto Emoji (copyright 2013 Google Inc., OFL-1.1) "
        "and Ubuntu Light (copyright 2011 Canonical Ltd., Ubuntu-font-1.0).",
        [],
    ),
    "fastnoise-lite": ("Copyright 2023 Jordan Peck and contributors.", []),
    "sctk-adwaita": (
        "The font Cantarell (copyright 2009-2011 Understanding Limited and 2010-2011 Jakub Steiner, OFL-1.1).",
        ["OFL-1.1"],
    ),
}

LICENCE_FILE = re.compile(r"(^|/)[^/]*(licen[cs]e|copying|copyright|notice)[^/]*(?<!\.rs)$|^fonts/.*\.txt$", re.I)
# None of these is in the program. zstd is taken under its BSD licence, and not the GPL.
UNSHIPPED = re.compile(r"(tests?|testing-tools|examples|benches|assets/images)/|zstd/COPYING$")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_crates(target):
    """`cargo metadata` alone would add those that only tests, macros and build scripts use."""
    tree = output_of("cargo", "tree", "--locked", "--target", target, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target))
    crates = {(crate["name"], "v" + crate["version"]): crate for crate in metadata["packages"]}
    return [crates[key] for key in sorted(linked) if crates[key]["id"] not in metadata["workspace_members"]]


def folder_of(crate):
    return Path(crate["manifest_path"]).parent


def read(path):
    return path.read_text(encoding="utf-8", errors="replace")


def one_line(text):
    return " ".join(text.split())


def requirements(expression):
    """For each part of an SPDX expression, its accepted choices. Binding OR tighter than AND errs on the safe side."""
    for part in re.sub(r"[()]", "", expression).split(" AND "):
        offered = {choice.strip() for choice in re.split(r" OR |/", part)}
        yield [licence for licence in ACCEPTED if licence in offered]


def licence_texts(crate, standard_texts):
    """By title: the crate's own files, and the standard text of any licence that it needs and lacks."""
    name, folder = crate["name"], folder_of(crate)
    paths = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    paths = [path for path in paths if not UNSHIPPED.match(path)]
    if name not in CREDITS and any(path.lower().endswith((".ttf", ".otf")) for path in paths):
        sys.exit(f"error: {name} has a font; add it to CREDITS")
    texts = {path: read(folder / path) for path in paths if LICENCE_FILE.search(path)}

    # A vendored library's or a font's file has other owners, so it is relied on only if there is no standard text.
    own = one_line(" ".join(text for path, text in texts.items() if "/" not in path)).lower()
    everything = one_line(" ".join(texts.values())).lower()
    _, undeclared = CREDITS.get(name, ("", []))
    for choices in requirements(" AND ".join([crate["license"] or "", *undeclared])):
        if not choices:
            sys.exit(f"error: the licence of {name} is not accepted: {crate['license']}")
        if any(ACCEPTED[choice] in (own if choice in standard_texts else everything) for choice in choices):
            continue
        if choices[0] not in standard_texts:
            sys.exit(f"error: {name} has no text of {choices[0]}")
        texts[f"standard text of {choices[0]}"] = read(standard_texts[choices[0]])
    return texts


def page(crates, standard_texts):
    entries, shared = [], {}
    for crate in crates:
        links = []
        for title, text in licence_texts(crate, standard_texts).items():
            number, _ = shared.setdefault(one_line(text), (len(shared) + 1, text))
            links.append(f'<a href="#text-{number}">{escape(title)}</a>')
        authors = ", ".join(re.sub(r"\s*<.*>", "", author) for author in crate["authors"])
        credit, _ = CREDITS.get(crate["name"], ("", []))
        facts = [crate["license"], f"By {authors or 'its contributors'}", crate["repository"], credit]
        lines = [escape(fact) for fact in facts if fact] + [", ".join(links)]
        entries.append(f"<dt><b>{crate['name']}</b> {crate['version']}</dt>\n<dd>{'<br>'.join(lines)}</dd>")
    texts = [
        f'<h2 id="text-{number}">Text {number}</h2>\n<pre style="white-space: pre-wrap">{escape(text)}</pre>'
        for number, text in shared.values()
    ]
    title = "Switchback's third-party licences"
    head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>\n<h1>{title}</h1>'
    preface = (
        "<p>Where a library comes without its licence, the standard text is given, and its authors hold the copyright. "
        'The Rust standard library has <a href="RUST-LICENCES.html">a page of its own</a>.</p>'
    )
    return "\n".join([head, preface, "<dl>", *entries, "</dl>", *texts, ""])


def main():
    target, folder = sys.argv[1], Path(sys.argv[2])
    crates = linked_crates(target)
    rust_docs = Path(output_of("rustc", "--print", "sysroot").strip(), "share/doc/rust")
    standard_texts = {name: rust_docs / f"licenses/{name}.txt" for name in ["MIT", "Apache-2.0", "OFL-1.1"]}
    # Rust has no copy of the Boost licence, whose text names no owner.
    standard_texts["BSL-1.0"] = next(folder_of(crate) for crate in crates if crate["name"] == "xxhash-rust") / "LICENSE"
    (folder / "THIRD-PARTY-LICENCES.html").write_text(page(crates, standard_texts), encoding="utf-8")
    (folder / "RUST-LICENCES.html").write_bytes((rust_docs / "COPYRIGHT-library.html").read_bytes())


if __name__ == "__main__":
    main()
