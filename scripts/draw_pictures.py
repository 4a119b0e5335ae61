"""Redraws the manual's pictures of the report, from the bundled sample and with the walkthrough's commands.

It needs the development environment, Chromium, LibreOffice and pdftoppm. It prints what the commands say, so that the
figures that README.md and docs/walkthrough.md quote can be compared.
"""

import shlex
import shutil
import subprocess
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from aspectra.cli import app

ROOT = Path(__file__).resolve().parents[1]
DEMO, PICTURES = ROOT / "src/aspectra/demo", ROOT / "docs/walkthrough"
WIDTH = 1000


def run(command: str) -> None:
    app(shlex.split(command), standalone_mode=False)


def save(png: bytes, name: str) -> None:
    picture = Image.open(BytesIO(png)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def section(page: Page, selector: str) -> bytes:
    page.goto(Path("out/report.html").resolve().as_uri())
    box = page.locator(selector).bounding_box()
    assert box
    return page.screenshot(
        full_page=True, clip={"x": 0, "y": box["y"] - 16, "width": WIDTH, "height": box["height"] + 32}
    )


def draw(page: Page) -> None:
    shutil.copy(DEMO / "model-written-hotel-reviews.csv", "reviews.csv")
    shutil.copy(DEMO / "aspects.yaml", "aspects.yaml")
    shutil.copy(PICTURES / "model-labelled-checks.csv", "checks.csv")

    run('analyze reviews.csv --aspects aspects.yaml --by branch --title "Model-written hotel reviews" -o out')
    save(section(page, "#front"), "first-page.png")
    page.locator("#reasons tr", has_text="parking").locator("[data-open]").first.click()
    save(page.screenshot(), "reviews.png")

    run('reasons out --rename "Parking is overpriced=Trouble with parking"')
    run('reasons out --join "Very noisy;Cargo flights all night long"')
    run("report out --checks checks.csv")
    save(section(page, "#aspects"), "corrected.png")

    run("report out -o slides.pptx")
    subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "slides.pptx"], check=True)
    one_slide = ["pdftoppm", "-png", "-f", "3", "-l", "3", "-scale-to", str(WIDTH), "slides.pdf"]
    save(subprocess.check_output(one_slide), "slide.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        draw(browser.new_page(viewport={"width": WIDTH, "height": 640}))
