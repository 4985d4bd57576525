"""Flags for Chromium, and whether a page is whole: no text cut off or overprinted."""

import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
"""Flags that keep Chromium from calling its maker."""
WIDTHS = (360, 900)
PAPER = {"portrait": 703, "landscape": 1032}
"""The pixels across an A4 sheet, within its margins."""
FIGURE = re.compile(r"\d[\d,.]*\d|\d")
FAULTS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const faults = [], boxes = [], range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode, text = node.data.trim();
    if (!text || !node.parentElement.checkVisibility()) continue;
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter(box => box.width > 1);
    const frame = node.parentElement.closest(".bar i, .card, body").getBoundingClientRect();
    if (lines.some(box => box.left < frame.left - 1 || box.right > frame.right + 1))
      faults.push(`cut off: ${text}`);
    if (/^[\\d,.%]+$/.test(text) && new Set(lines.map(box => box.top)).size > 1)
      faults.push(`broken: ${text}`);
    for (const box of lines) {
      const other = boxes.find(([x, owner]) => owner !== node
        && Math.min(x.right, box.right) - Math.max(x.left, box.left) > 1
        && Math.min(x.bottom, box.bottom) - Math.max(x.top, box.top) > box.height / 2);
      if (other) faults.push(`overprinted: ${text}, ${other[1].data.trim()}`);
      boxes.push([box, node]);
    }
  }
  const root = document.documentElement;
  return root.scrollWidth > root.clientWidth ? [...faults, "wider than the window"] : faults;
}"""


def layout_faults(page: Any) -> list[str]:
    """Those of a Playwright page, at each width of screen and of paper."""
    views = [*(("screen", each) for each in WIDTHS), *(("print", x) for x in PAPER.values())]
    faults = []
    for media, width in views:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 900})
        faults += [f"{media} {width}, {each}" for each in page.evaluate(FAULTS)]
    return faults


def lost_in_print(page: Any, paper: str, pdf: Path) -> list[str]:
    """The page's figures that its PDF lacks. It needs Poppler's `pdftotext`."""
    page.emulate_media(media="print")
    page.set_viewport_size({"width": PAPER[paper], "height": 900})
    shown = Counter(FIGURE.findall(page.inner_text("main")))
    page.pdf(path=pdf, format="A4", landscape=paper == "landscape")
    command = ["pdftotext", "-layout", str(pdf), "-"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    return sorted(shown - Counter(FIGURE.findall(printed)))
