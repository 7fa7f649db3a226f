package dev.coppice.console.editor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.options.BoundingBox;
import dev.coppice.console.InBrowser;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class RunBrowserTest extends InBrowser {
    private static final String SLOW_FILTER = "SELECT n FROM d.days WHERE ts + INTERVAL 1 DAY > '2024-01-30'";
    private static final String FAST_FILTER = "SELECT n FROM d.days WHERE ts > '2024-01-29'";

    private long rows() {
        return server.get(TableService.class)
                .get(User.ADMIN, table("t"))
                .files()
                .rows();
    }

    private void givenDays() {
        given("""
                CREATE TABLE d.days PARTITION BY DATE(ts) AS
                SELECT n, TIMESTAMP '2024-01-01' + INTERVAL n DAY AS ts FROM UNNEST([0, 30]) n""");
    }

    @Test
    void insertsOnceForADoubleClickOrAHeldKeyAndAgainOnPurpose() {
        given("CREATE TABLE d.t (n INT64)");
        page.clock().install();
        compose("INSERT d.t VALUES (1)");
        AtomicInteger requests = new AtomicInteger();
        page.onRequest(request -> requests.addAndGet(request.url().endsWith("/run") ? 1 : 0));
        // The page's timers stand still, so that the job ends between the two clicks however slow the machine is.
        page.clock().pauseAt(System.currentTimeMillis() + 60_000);
        page.clock().runFor(1000);
        BoundingBox run = button("Run").boundingBox();
        page.mouse().click(run.x + 10, run.y + 10);
        assertThat(outcome()).containsText("added 1 row");
        page.clock().runFor(500);
        page.mouse().click(run.x + 10, run.y + 10);
        page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.mouse().up(new Mouse.UpOptions().setClickCount(2));
        page.clock().resume();

        assertThat(button("Run")).isEnabled();
        page.keyboard().down("ControlOrMeta");
        page.waitForResponse("**/outcome", () -> page.keyboard().down("Enter"));
        assertThat(button("Run")).isEnabled();
        page.keyboard().down("Enter");
        page.keyboard().up("Enter");
        page.keyboard().up("ControlOrMeta");

        run();
        Assertions.assertThat(requests).hasValue(3);
        Assertions.assertThat(rows()).isEqualTo(3);
    }

    @Test
    void showsTheJobWhoseAnswerWasLostInPlaceOfRunningItAgain() {
        expectErrors("ERR_FAILED");
        expectErrors("htmx");
        given("CREATE TABLE d.t (n INT64)");
        compose("INSERT d.t VALUES (1); SELECT ERROR('after the insert')");
        page.route("**/run", route -> {
            route.fetch();
            route.abort();
        });
        press("Run");
        assertThat(page.locator(".toast")).containsText("Coppice did not answer");
        page.unroute("**/run");
        run();
        Assertions.assertThat(rows()).isEqualTo(1);
        run();
        Assertions.assertThat(rows()).isEqualTo(2);
    }

    @Test
    void checksAndRunsTheSelectionAloneWithTheEditorsPositions() {
        given("CREATE TABLE d.t AS SELECT 1 AS n");
        compose("DELETE d.t WHERE TRUE;\nnonsense; SELECT nope");
        for (int key = 0; key < "SELECT nope".length(); key++) {
            page.keyboard().press("Shift+ArrowLeft");
        }
        assertThat(validator()).containsText("Unrecognized name: nope at [2:18]");
        assertThat(button("Run selection")).isVisible();
        page.keyboard().press("ControlOrMeta+Enter");
        assertThat(outcome()).containsText("Unrecognized name: nope at [2:18]");
        assertAccessible("editor-selection");

        type("DELETE d.t WHERE TRUE;\nSELECT ‘kept’ FROM d.t");
        page.keyboard().press("Shift+Home");
        press("Mend pasted punctuation", "Run selection");
        assertThat(cells()).hasText(new String[] {"kept"});
        assertThat(editorText()).hasValue("DELETE d.t WHERE TRUE;\nSELECT 'kept' FROM d.t");
        Assertions.assertThat(rows()).isEqualTo(1);
    }

    @Test
    void formatsTheSelectionAloneAndKeepsItForTheNextRun() {
        given("CREATE TABLE d.t AS SELECT 1 AS n");
        compose("delete d.t where true;\nselect n from d.t where 'a' = 'a");
        page.keyboard().press("Shift+Home");
        page.keyboard().press("ControlOrMeta+Shift+F");
        assertThat(page.locator(".toast")).containsText("Unclosed string literal at [2:31]");

        page.keyboard().press("End");
        page.keyboard().insertText("'");
        page.keyboard().press("Shift+Home");
        page.keyboard().press("ControlOrMeta+Shift+F");
        assertThat(editorText()).hasValue("delete d.t where true;\nSELECT n\nFROM d.t\nWHERE 'a' = 'a'");
        page.keyboard().press("ControlOrMeta+Enter");
        assertThat(cells()).hasText(new String[] {"1"});
        Assertions.assertThat(rows()).isEqualTo(1);
    }

    @Test
    void passesAQueryOverTheLimitForAsLongAsTheCacheAnswersIt() {
        given("CREATE TABLE d.t AS SELECT 1 AS n");
        run("SELECT n FROM d.t");
        press("More", "Query settings");
        field("Maximum bytes billed").fill("1");
        submit();
        assertThat(validator().locator(".verdict:not(.bad)")).containsText("will come from the cache");
        run();
        assertThat(cells()).hasText(new String[] {"1"});

        given("INSERT d.t VALUES (2)");
        page.reload();
        assertThat(validator().locator(".bad")).containsText("exceeds this tab's maximum bytes billed");
        press("More", "Query settings");
        field("Maximum bytes billed").clear();
        submit();
    }

    @Test
    void usesAFilterInItsOwnStatementAndGoesBackToTheResults() {
        givenDays();
        compose("-- " + SLOW_FILTER + "\nSELECT 1;\n" + SLOW_FILTER);
        page.keyboard().press("Shift+Home");
        press("Run selection");
        assertThat(cells()).hasText(new String[] {"30"});
        press("What will be skipped?");
        assertThat(button("Use this filter")).isVisible();
        assertThat(cells()).isHidden();
        assertAccessible("forecast");
        press("Back to results");
        assertThat(cells()).isVisible();

        press("Pruning", "Use this filter");
        assertThat(editorText()).hasValue("-- " + SLOW_FILTER + "\nSELECT 1;\n" + FAST_FILTER);
        assertThat(button("Run selection")).isVisible();
    }

    @Test
    void usesAFilterOfAScriptsStatementWithoutLosingLaterEdits() {
        givenDays();
        run(SLOW_FILTER + ";\nSELECT 1");
        press("View results", "Pruning");
        type("SELECT 'newer';\n" + SLOW_FILTER + ";\nSELECT 1");
        press("Use this filter");
        assertThat(editorText()).hasValue("SELECT 'newer';\n" + FAST_FILTER + ";\nSELECT 1");

        type(SLOW_FILTER + " + INTERVAL 1 DAY");
        press("Use this filter");
        assertThat(editorText()).hasValue(FAST_FILTER);
        link("Query 1").click();
        assertThat(editorText()).hasValue(SLOW_FILTER + " + INTERVAL 1 DAY");
    }
}
