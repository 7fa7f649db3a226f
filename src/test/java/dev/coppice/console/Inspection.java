package dev.coppice.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ViewportSize;
import dev.coppice.common.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.webjars.WebJarVersionLocator;

/**
 * Runs axe-core on a screen, or tries it in narrow windows. With {@code -Dcoppice.screenshots=folder} it also takes
 * pictures of it, to look over.
 */
final class Inspection {
    private static final String SERIOUS_VIOLATIONS = """
            async () => {
              // Ace makes its layers a million pixels square, and axe would fill the memory with a map of them.
              document.querySelectorAll(".ace_text-layer, .ace_gutter-layer").forEach((layer) => {
                Object.assign(layer.style, { maxWidth: "2000px", maxHeight: "2000px" });
              });
              const root = document.querySelector("dialog[open]") ?? document;
              const { violations } = await axe.run(root, { preload: false, resultTypes: ["violations"] });
              return violations
                .filter(({ impact }) => impact === "serious" || impact === "critical")
                .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`));
            }""";

    /** What is wider than its place, but for the few things that are meant to be. */
    private static final String TOO_WIDE = """
            () => [...document.querySelectorAll("html, body, body *")]
              .filter((box) => !box.closest("#tabs, .ace_editor, .grid-scroller, :has(> .plan), .chart, textarea"))
              .filter((box) => box.matches("html, body") || /auto|scroll/.test(getComputedStyle(box).overflowX))
              .filter((box) => box.scrollWidth > box.clientWidth)
              .map((box) => `${box.cloneNode().outerHTML} needs ${box.scrollWidth} of ${box.clientWidth} pixels`)""";

    /** A field hides the form's property of the same name from scripts, which read none of the three allowed here. */
    private static final String SHADOWING_FIELDS = """
            () => [...document.querySelectorAll("form [name]")]
              .map((field) => field.name)
              .filter((name) => name in HTMLFormElement.prototype && !["id", "name", "role"].includes(name))""";

    private final Page page;

    Inspection(Page page) {
        this.page = page;
    }

    void check(String screenName) {
        assertThat((List<?>) page.evaluate(SHADOWING_FIELDS))
                .as("fields of %s that hide a property of their form", screenName)
                .isEmpty();
        if (page.evaluate("typeof axe").equals("undefined")) {
            page.evaluate(axeSource() + ";undefined");
        }
        for (ColorScheme theme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
            takePictures(screenName + "-" + Names.fold(theme.name()));
            assertThat((List<?>) page.evaluate(SERIOUS_VIOLATIONS))
                    .as("%s in the %s theme", screenName, theme)
                    .isEmpty();
        }
    }

    /** What scrolls sideways on a phone, on a tablet or in the window as it is. */
    List<String> tooWide(String screenName) {
        List<String> tooWide = new ArrayList<>();
        takePictures(screenName);
        ViewportSize size = page.viewportSize();
        for (int width : List.of(390, 820, size.width)) {
            page.setViewportSize(width, size.height);
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
            ((List<?>) page.evaluate(TOO_WIDE)).forEach(box -> tooWide.add(screenName + " at " + width + ": " + box));
        }
        return tooWide;
    }

    private void takePictures(String name) {
        String folder = System.getProperty("coppice.screenshots");
        if (folder != null) {
            ViewportSize size = page.viewportSize();
            for (int width : List.of(390, 820, 1024, size.width)) {
                page.setViewportSize(width, size.height);
                page.waitForTimeout(150);
                page.screenshot(new Page.ScreenshotOptions().setPath(Path.of(folder, name + "-" + width + ".png")));
            }
        }
    }

    private static String axeSource() {
        try {
            return Resources.toString(
                    Resources.getResource(new WebJarVersionLocator().fullPath("axe-core", "axe.min.js")),
                    StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
