"""The manual's links lead somewhere, and its commands use flags that exist."""
import re

from harness import ASSETS, CommandTest

ROOT = ASSETS.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class ManualTest(CommandTest):
    def test_links(self):
        links = [(page, *link) for page in PAGES
                 for link in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page))]
        self.assertGreater(len(links), 100)
        for page, file, anchor in links:
            with self.subTest(page=page.name, file=file, anchor=anchor):
                target = page.parent / (file or page.name)
                self.assertTrue(target.exists())
                self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_flags_of_examples(self):
        text = "".join(page.read_text() for page in PAGES).replace("\\\n", "")
        flags = {}
        for command, words in re.findall(r"(?m)^(?:build/)?parallax ((?:bench )?\w+) (-.*|.* -.*)", text):
            flags.setdefault(command, set()).update(re.findall(r"(?<!\S)--[a-z-]+", words))
        self.assertIn("--cloud", flags["stereo"])
        for command, used in flags.items():
            known = set(re.findall(r"--[a-z-]+", self.succeeds(*command.split(), "--help").stdout))
            self.assertEqual(used - known, set(), command)
