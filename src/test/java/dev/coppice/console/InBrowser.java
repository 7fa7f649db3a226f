package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobRecord;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.TestServer;
import dev.coppice.workspace.PersonalItems;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A test that uses the console as a person does. Each has a fresh window and a project of its own with the dataset
 * {@code d}, and fails if the browser logs an error.
 */
public abstract class InBrowser {
    private static final double PATIENCE_MILLISECONDS = 30_000;
    private static final AtomicInteger PROJECTS = new AtomicInteger();

    protected TestServer server;
    protected ProjectId project;
    protected Page page;

    private final List<String> errors = new ArrayList<>();
    private final List<String> expectedErrors = new ArrayList<>();

    /** The server to test. */
    protected TestServer server() {
        return TestServer.shared();
    }

    protected Browser.NewContextOptions windowOptions() {
        return new Browser.NewContextOptions()
                .setBaseURL(server.url())
                .setViewportSize(1440, 900)
                .setPermissions(List.of("clipboard-read", "clipboard-write"));
    }

    @BeforeEach
    void openWindow() {
        Browser browser = SharedBrowser.get();
        server = server();
        Database database = server.get(Database.class);
        database.transact(() -> PersonalItems.forget(database, User.ADMIN.name()));
        project = new ProjectId("browser-" + PROJECTS.incrementAndGet());
        server.get(ProjectService.class).create(User.ADMIN, project, "Browser test");
        server.get(DatasetService.class).create(User.ADMIN, Dataset.of(project.dataset("d")));

        BrowserContext window = browser.newContext(windowOptions());
        window.addCookies(
                List.of(new com.microsoft.playwright.options.Cookie(Visitors.PROJECT_COOKIE, project.project())
                        .setUrl(server.url())));
        window.setDefaultTimeout(PATIENCE_MILLISECONDS);
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLISECONDS);
        page = window.newPage();
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text() + " at " + message.location());
            }
        });
    }

    @AfterEach
    void closeWindow() {
        if (page != null) {
            page.context().close();
            server.get(ProjectService.class).shutDown(User.ADMIN, project);
            Assertions.assertThat(errors)
                    .as("errors in the browser's console")
                    .allMatch(error -> expectedErrors.stream().anyMatch(error::contains));
        }
    }

    /** For a test that makes a request fail: lets the browser log errors that hold this text. */
    protected void expectErrors(String text) {
        expectedErrors.add(text);
    }

    /** Checks what is on the screen with axe-core, in both themes. */
    protected void assertAccessible(String screenName) {
        assertThat(page.locator(".htmx-request:not(.sample-progress), .validator.stale"))
                .hasCount(0);
        new Inspection(page).check(screenName);
    }

    /** Runs SQL in the test's project, behind the console's back. */
    protected JobRecord given(String sql) {
        return server.get(Jobs.class)
                .query(JobOptions.of(User.ADMIN, project), QueryRequest.of(sql))
                .join();
    }

    protected TableId table(String name) {
        return project.dataset("d").table(name);
    }

    protected void visit(String url) {
        page.navigate(url);
        explorer().locator("a").first().waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED));
    }

    /** The open dialog or menu if there is one, and otherwise the whole window. */
    private Locator inReach() {
        return page.locator("dialog[open], .menu:popover-open, body:not(:has(dialog[open], .menu:popover-open))");
    }

    protected Locator button(String name) {
        return inReach()
                .getByRole(
                        AriaRole.BUTTON,
                        new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    protected Locator link(String name) {
        return inReach()
                .getByRole(
                        AriaRole.LINK,
                        new Locator.GetByRoleOptions().setName(name).setExact(true))
                .first();
    }

    /** Presses buttons in turn, such as a menu's and then its item's. */
    protected void press(String... names) {
        for (String name : names) {
            button(name).first().click();
        }
    }

    /** The control whose label starts with these words. */
    protected Locator field(String label) {
        return inReach()
                .getByLabel(Pattern.compile("^\\s*" + label))
                .filter(new Locator.FilterOptions().setVisible(true))
                .first();
    }

    protected Locator dialog() {
        return page.locator("dialog[open]");
    }

    /** Presses the dialog's main button, and waits for it to close. */
    protected void submit() {
        dialog().locator("footer .primary").click();
        assertThat(dialog()).hasCount(0);
    }

    protected Locator explorer() {
        return page.locator("#tree");
    }

    protected Locator node(String name) {
        return explorer()
                .getByRole(
                        AriaRole.LINK,
                        new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    /** The page that is on show. */
    protected Locator panel() {
        return page.locator("#panels > :not([hidden])");
    }

    protected Locator validator() {
        return panel().locator(".validator:not(.stale)");
    }

    protected Locator outcome() {
        return panel().locator(".outcome:not([data-running])");
    }

    protected Locator cells() {
        return panel().locator(".grid td");
    }

    /** Opens a new editor, and pastes into it. */
    protected void compose(String sql) {
        if (page.url().equals("about:blank")) {
            visit("/");
        }
        String before = page.url();
        press("Compose new query");
        page.waitForURL(url -> !url.equals(before));
        assertThat(validator()).containsText("Type a query");
        type(sql);
    }

    /** Replaces the text of the editor that is on show. */
    protected void type(String sql) {
        panel().locator(".ace_content").click();
        // After a click in a selection, Ace takes the focus back only on a timer.
        assertThat(panel().locator(".ace_text-input")).isFocused();
        page.keyboard().press("ControlOrMeta+a");
        page.keyboard().insertText(sql);
    }

    protected Locator editorText() {
        return panel().locator("input[name=sql]");
    }

    /** Presses Run, and waits for the job's end. */
    protected void run() {
        page.waitForResponse(
                response -> response.url().endsWith("/outcome") && response.headerValue("HX-Trigger") != null,
                () -> press("Run"));
        assertThat(panel().locator(".htmx-request:not([data-background])")).hasCount(0);
        outcome().waitFor();
    }

    protected void run(String sql) {
        compose(sql);
        run();
    }
}
