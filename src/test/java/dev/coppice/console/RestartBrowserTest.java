package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.testing.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RestartBrowserTest extends InBrowser {
    @AutoClose
    private static TestServer own;

    @Override
    protected TestServer server() {
        own = new TestServer();
        return own;
    }

    @Test
    void anEditorsTextOutlivesTheServer() {
        run("SELECT 'before'");
        assertThat(validator()).containsText("will process");
        server.restart();
        page.reload();
        assertThat(editorText()).hasValue("SELECT 'before'");
        assertThat(outcome()).containsText("run it again");
        run();
        assertThat(cells()).hasText(new String[] {"before"});
    }
}
