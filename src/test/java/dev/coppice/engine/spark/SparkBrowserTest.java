package dev.coppice.engine.spark;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.console.InBrowser;
import dev.coppice.testing.TestServer;
import org.junit.jupiter.api.Test;

class SparkBrowserTest extends InBrowser {
    @Override
    protected TestServer server() {
        return TestCluster.server();
    }

    @Test
    void querySettingsChooseTheEngineAndJobInformationNamesIt() {
        given("CREATE TABLE d.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 20000)) AS n");
        run("SELECT SUM(MOD(n, 2)) FROM d.t");
        press("Job information");
        assertThat(outcome()).containsText("EmbeddedIt had 156.3 KB to read, and Spark takes jobs of over 1.0 MB.");

        press("More", "Query settings");
        assertThat(field("Automatic")).isChecked();
        field("Spark").check();
        assertAccessible("spark-settings");
        submit();
        assertThat(panel().locator(".chosen-settings")).hasText("On Spark");

        type("SELECT SUM(MOD(n, 3)) FROM d.t");
        run();
        assertThat(cells().last()).hasText("20001");
        press("Job information");
        assertThat(outcome()).containsText("SparkThe job asked for it.");
        assertAccessible("spark-job");
        press("Execution details");
        assertThat(outcome()).containsText("This query ran on Spark");

        type("SELECT a.n + b.n FROM d.t a, d.t b");
        press("Run");
        assertThat(panel()).containsText("Running on Spark");
        press("Cancel");
        assertThat(outcome()).containsText("cancelled");
    }
}
