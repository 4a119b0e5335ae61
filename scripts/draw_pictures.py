"""Redraws the manual's pictures, by following docs/walkthrough.md in the workbench with the bundled sample.

It needs the development environment, Chromium, LibreOffice and pdftoppm. It prints each problem's count before and
after its check, and the number of reviews that are labelled with it.
"""

import csv
import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
REVIEWS, PICTURES = ROOT / "src/aspectra/demo/model-written-hotel-reviews.csv", ROOT / "docs/walkthrough"
WIDTH, HEIGHT, PATIENCE_MS = 1100, 700, 240_000
CHECKS = 40  # of each problem


def save(png: bytes, name: str) -> None:
    picture = Image.open(BytesIO(png)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def go(page: Page, tab: str) -> None:
    page.locator(f"#tab-{tab}").click()


def paste(page: Page) -> None:
    page.get_by_label("Role of branch").select_option("by")
    button(page, "Confirm and continue").click()
    button(page, "Paste the answer").click()
    page.locator("dialog textarea").fill((PICTURES / "model-written-reply.txt").read_text("utf-8"))
    expect(button(page, "Take these")).to_be_enabled()
    save(page.screenshot(), "paste.png")
    button(page, "Take these").click()


def read_reason(page: Page) -> None:
    page.get_by_role("link", name="The wifi is slow or drops out").click()
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.locator(".movable li").first.wait_for()
    save(page.screenshot(), "reason.png")


def check(page: Page) -> None:
    """Until every problem of the first slide is checked."""
    told = yaml.safe_load((PICTURES / "model-labelled-problems.yaml").read_text("utf-8"))
    with REVIEWS.open(encoding="utf-8", newline="") as file:
        ids = {row["review"]: int(row["review_id"]) for row in csv.DictReader(file)}
    go(page, "ask")
    button(page, "Run on all reviews").click()
    problems, figures = page.locator(".problems li"), page.locator(".answer .figures")
    waiting, is_first = problems.filter(has_text="on the first slide").filter(has_text="not checked"), True
    problems.first.wait_for()
    while waiting.count():
        statement = waiting.first.locator("b").inner_text()
        waiting.first.get_by_role("link").click()
        before = figures.inner_text()
        for answers in range(1, CHECKS + 1):
            page.keyboard.press("y" if ids[page.locator(".review").text_content() or ""] in told[statement] else "n")
            expect(page.locator(".labeller .note")).to_contain_text(f"{answers} answer")
        print(statement, f"({len(told[statement])} labelled):", *before.split(), "->", *figures.inner_text().split())
        if is_first:
            save(page.screenshot(), "check.png")
        is_first = False
        page.get_by_role("link", name="The largest problems").click()
        problems.first.wait_for()


def take_away(page: Page, folder: Path) -> None:
    go(page, "results")
    expect(page.get_by_text("reasons are checked")).to_be_visible()
    page.get_by_label("Title").fill("Model-written hotel reviews")
    for name, path in (("Download slides", "slides.pptx"), ("Download a page to send", "page.html")):
        with page.expect_download() as started:
            button(page, name).click()
        started.value.save_as(folder / path)
    subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "slides.pptx"], cwd=folder, check=True)
    first = ["pdftoppm", "-png", "-l", "1", "-scale-to", str(WIDTH), folder / "slides.pdf"]
    save(subprocess.check_output(first), "slide.png")

    page.goto((folder / "page.html").as_uri())
    box = page.locator("#front").bounding_box()
    assert box
    clip = {"x": 0, "y": box["y"] - 16, "width": WIDTH, "height": box["height"] + 32}
    save(page.screenshot(full_page=True, clip=clip), "first-page.png")  # type: ignore[arg-type]


def main(folder: Path) -> None:
    command = [sys.executable, "-m", "aspectra", "workbench", shutil.copy(REVIEWS, folder / "reviews.csv")]
    with (
        subprocess.Popen([*command, "--port", "0", "--no-browser"], cwd=folder, stderr=subprocess.PIPE) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stderr
            (address,) = re.findall(r"http\S+", server.stderr.readline().decode())
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
            page.set_default_timeout(PATIENCE_MS)
            expect.set_options(timeout=PATIENCE_MS)
            page.goto(address)
            paste(page)
            read_reason(page)
            check(page)
            take_away(page, folder)
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
