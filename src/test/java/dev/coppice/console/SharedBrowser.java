package dev.coppice.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one browser of all the tests: the Chrome or Chromium on the PATH. Playwright downloads none. */
final class SharedBrowser {
    private static final List<String> PROGRAMS =
            List.of("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe");
    private static final List<String> QUIET = List.of(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--no-first-run");

    private static Browser browser;

    private SharedBrowser() {}

    static synchronized Browser get() {
        if (browser == null) {
            Optional<Path> program = find();
            if (program.isEmpty() && !Boolean.getBoolean("coppice.requireBrowser")) {
                System.out.println("Skipping a browser test: there is no Chrome or Chromium on the PATH.");
                assumeTrue(false, "There is no Chrome or Chromium on the PATH");
            }
            Path executable =
                    program.orElseThrow(() -> new AssertionError("There is no Chrome or Chromium on the PATH"));
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(executable)
                            .setArgs(QUIET));
        }
        return browser;
    }

    private static Optional<Path> find() {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(System.getenv("PATH"))
                .flatMap(folder -> PROGRAMS.stream().map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
