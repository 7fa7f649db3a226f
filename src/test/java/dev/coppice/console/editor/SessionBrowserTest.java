package dev.coppice.console.editor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.console.InBrowser;
import dev.coppice.session.ClientSessions;
import dev.coppice.session.Sessions;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class SessionBrowserTest extends InBrowser {
    @Test
    void aTabKeepsItsSessionUntilItEnds() {
        ClientSessions sessions = server.get(Sessions.class).clients();
        compose("DECLARE x INT64 DEFAULT 2");
        press("More", "Query settings");
        field("Use session mode").check();
        assertAccessible("session-settings");
        submit();
        run();
        runHere("CREATE TEMP TABLE t AS SELECT 21 AS answer");
        assertAccessible("session-table");
        runHere("BEGIN TRANSACTION");
        assertThat(validator()).containsText("Transaction open");

        type("SELECT answer * x FROM t");
        assertThat(validator()).containsText("will process 8 B");
        page.reload();
        run();
        assertThat(cells()).hasText(new String[] {"42"});
        press("Job information");
        assertThat(outcome()).containsText("Session ID");
        assertAccessible("session");
        press("What will be skipped?");
        assertThat(button("Back to results")).isVisible();
        press("Back to results");

        type("SELECT x");
        assertThat(validator()).containsText("will process 0 B");
        sessions.endAll();
        press("Run");
        assertThat(validator()).containsText("Session ended");
        assertThat(page.locator("body")).containsText("Nothing was run");
        assertAccessible("session-ended");
        type("SELECT 1");
        Assertions.assertThat(page.waitForResponse(response -> response.url().endsWith("/run"), () -> press("Run"))
                        .headerValue("HX-Trigger"))
                .contains("Nothing was run");
        press("Start a new session");
        assertThat(button("Start a new session")).hasCount(0);
        runHere("SELECT @@session_id IS NOT NULL");
        assertThat(cells()).hasText(new String[] {"true"});

        press("More", "Query settings");
        field("Use session mode").uncheck();
        submit();
        Assertions.assertThat(sessions.all()).isEmpty();
    }

    private void runHere(String sql) {
        type(sql);
        run();
    }
}
