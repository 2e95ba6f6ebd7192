"""Firefox and WebKit as Debian builds them, which Playwright cannot drive and Selenium can.

`async with firefox(folder) as window` fails at its end if a page reported an error.
"""

import asyncio
import os
import shutil
import subprocess
from contextlib import ExitStack, asynccontextmanager, contextmanager

from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.programs import installed

PATIENCE = 40
WIDTH, HEIGHT = 1280, 900
NOT_YET = (NoSuchElementException, StaleElementReferenceException, ElementClickInterceptedException)

# The errors go to the tab's storage, which outlasts a page.
NOTE_ERRORS = """() => {
    const note = (text) => sessionStorage.setItem(
        "errors", JSON.stringify([...JSON.parse(sessionStorage.getItem("errors") ?? "[]"), text]));
    console.error = (...parts) => note(parts.join(" "));
    addEventListener("error", (event) =>
        note(`Uncaught: ${event.message ?? event.target.outerHTML}`), true);
    addEventListener("unhandledrejection", (event) => note(`Rejected: ${event.reason}`));
    addEventListener("securitypolicyviolation", (event) =>
        note(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
}"""
READ_ERRORS = """() =>
    origin === "null" ? [] : JSON.parse(sessionStorage.getItem("errors") ?? "[]")"""


class Window:
    """Selenium blocks, so each call goes to a thread while the test's server keeps running."""

    def __init__(self, driver):
        self.driver = driver
        self._preloads = "webSocketUrl" in driver.capabilities
        if self._preloads:
            driver.script.pin(NOTE_ERRORS)
        driver.set_window_size(WIDTH, HEIGHT)

    async def errors(self):
        """What the pages of the current origin have reported."""
        return await self.evaluate(READ_ERRORS)

    async def goto(self, url):
        await asyncio.to_thread(self.driver.get, url)
        # Without WebDriver BiDi, which WebKit's driver lacks, a page is heard once it has loaded.
        if not self._preloads:
            await self.evaluate(NOTE_ERRORS)

    async def evaluate(self, function):
        """The result of calling this JavaScript function in the page."""
        return await asyncio.to_thread(self.driver.execute_script, f"return ({function})()")

    async def sees(self, text):
        await self._wait(
            lambda: text in self.driver.find_element(By.TAG_NAME, "body").text, f"the text {text!r}"
        )

    async def press(self, name):
        """Clicks the button or link of this name, once it shows."""
        named = f'[normalize-space()="{name}" or @aria-label="{name}"]'
        await self._use(f"//*[self::button or self::a]{named}", lambda element: element.click())

    async def fill(self, label, text):
        labelled = f'//label[normalize-space()="{label}"]'
        field = f"{labelled}//input | //input[@id={labelled}/@for]"
        await self._use(field, lambda element: (element.clear(), element.send_keys(text)))

    async def drag(self, start, end):
        """With the mouse, between points of the viewport."""
        actions = ActionBuilder(self.driver, duration=0)
        mouse = actions.pointer_action
        mouse.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        await asyncio.to_thread(actions.perform)

    async def click(self, point):
        await self.drag(point, point)

    async def screenshot(self, path):
        await asyncio.to_thread(self.driver.save_screenshot, str(path))

    async def _use(self, xpath, action):
        def attempt():
            shown = [
                each for each in self.driver.find_elements(By.XPATH, xpath) if each.is_displayed()
            ]
            if shown:
                action(shown[0])
            return shown

        await self._wait(attempt, xpath)

    async def _wait(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE, 0.05, NOT_YET)
        await asyncio.to_thread(
            wait.until, lambda _: condition(), f"waited {PATIENCE} s for {what}"
        )


def firefox(folder, preferences=None):
    """`folder` takes the driver's log. `preferences` are those of about:config."""
    return _window(_firefox(folder, preferences or {}))


def webkit(folder):
    """`folder` takes the driver's log."""
    return _window(_webkit(folder))


@asynccontextmanager
async def _window(browser):
    stack = ExitStack()
    try:
        window = await asyncio.to_thread(lambda: Window(stack.enter_context(browser)))
        try:
            yield window
        finally:
            # After a failure too, since an error in the page is its likeliest cause.
            errors = await window.errors()
            assert not errors, f"The page reported {errors}"
    finally:
        await asyncio.to_thread(stack.close)


@contextmanager
def _firefox(folder, preferences):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or installed("firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    # Firefox looks up no name, so it cannot call home. The tests' servers have addresses.
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    for name, value in (offline | preferences).items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(installed("geckodriver"), log_output=str(folder / "log"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def _webkit(folder):
    program, log = installed("WebKitWebDriver"), folder / "log"
    with _virtual_screen() as display:
        environment = os.environ | {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(program, log_output=str(log), env=environment)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver


@contextmanager
def _virtual_screen():
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints its number."""
    command = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
