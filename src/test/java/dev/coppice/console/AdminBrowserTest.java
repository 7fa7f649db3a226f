package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.testing.TestServer;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class AdminBrowserTest extends InBrowser {
    private static final String PASSWORD = "a long password";

    private static TestServer withAccounts;

    @Override
    protected TestServer server() {
        if (withAccounts == null) {
            withAccounts = new TestServer("--coppice.admin-password=" + PASSWORD);
        }
        return withAccounts;
    }

    @AfterAll
    static void stop() {
        if (withAccounts != null) {
            withAccounts.close();
        }
    }

    @Test
    void anAdminAddsAnAnalystWhoReadsOnlyWhatWasShared() {
        given("CREATE TABLE d.staff PARTITION BY RANGE_BUCKET(salary, GENERATE_ARRAY(0, 200000, 1000))"
                + " AS SELECT 'ada' AS name, 123456 AS salary; CREATE TABLE d.secrets (a INT64)");
        page.navigate("/");
        signIn("admin", "a wrong password");
        assertThat(page.locator("[role=alert]")).containsText("The user name or the password is wrong");
        assertAccessible("sign-in");
        signIn("admin", PASSWORD);

        addAnalyst();
        shareStaff();
        visit("/admin/audit");
        assertThat(panel())
                .containsText("Granted roles/bigquery.dataViewer on Table " + project + ":d.staff to user:analyst");
        assertAccessible("audit");
        press("Account of admin", "Sign out");

        signIn("analyst", PASSWORD);
        visit(Links.of(table("staff")) + "?tab=preview");
        assertThat(cells()).hasText(new String[] {"ada"});
        assertThat(node("secrets")).hasCount(0);
        compose("SELECT * FROM d.staff");
        assertThat(validator()).containsText("protected on column " + project + ".d.staff.salary");
        seeNoPartitions();
        useAToken();
    }

    private void seeNoPartitions() {
        type("SELECT name FROM d.staff");
        press("Run");
        assertThat(cells()).hasText(new String[] {"ada"});
        press("Pruning");
        assertThat(panel()).containsText("There is no map");
        assertAccessible("pruning-restricted");
        visit(Links.of(table("staff")) + "?tab=storage");
        assertThat(panel()).containsText("Its partitions are shown only to those");
        assertThat(panel().locator(".partition-sizes")).hasCount(0);
        assertAccessible("storage-restricted");
    }

    private void addAnalyst() {
        visit("/admin/users");
        press("Add user");
        field("User name").fill("Analyst");
        field("Password").fill(PASSWORD);
        assertAccessible("add-user");
        submit();
        assertThat(panel().locator("tbody")).containsText("analyst");
        assertAccessible("users");

        link("IAM").click();
        press("Grant or revoke");
        grant("Job User");
        press("Done");
        assertThat(panel().locator("tbody")).containsText("roles/bigquery.jobUser");
        assertAccessible("iam");
    }

    private void shareStaff() {
        visit(Links.of(table("staff")));
        press("Share");
        grant("Data Viewer");
        page.waitForResponse(
                response -> response.url().contains("/share/restrict"),
                () -> field("salary").check());
        assertAccessible("share");
        press("Done");
        assertThat(dialog()).hasCount(0);
    }

    private void grant(String role) {
        field("User name").fill("analyst");
        field("Role").selectOption(role);
        press("Grant");
        assertThat(button("Revoke " + role + " from analyst")).isVisible();
    }

    private void useAToken() {
        visit("/account");
        press("Create API token");
        field("Name").fill("<b>notebook</b>");
        press("Create");
        String bearer = "Bearer " + field("Token").inputValue();
        assertAccessible("new-token");
        press("Copy");
        assertThat(page.locator("#toasts")).containsText("Copied");
        Assertions.assertThat("Bearer " + page.evaluate("navigator.clipboard.readText()"))
                .isEqualTo(bearer);
        press("Done");
        assertThat(panel().locator("tbody")).containsText("<b>notebook</b>");
        assertAccessible("account");
        Assertions.assertThat(server.call("GET", "/bigquery/v2/projects", null, "Authorization", bearer)
                        .status())
                .isEqualTo(200);
        press("Revoke <b>notebook</b>");
        submit();
        assertThat(panel()).containsText("No API tokens yet");
        Assertions.assertThat(server.call("GET", "/bigquery/v2/projects", null, "Authorization", bearer)
                        .status())
                .isEqualTo(401);
    }

    private void signIn(String name, String password) {
        field("User name").fill(name);
        field("Password").fill(password);
        press("Sign in");
        page.waitForURL(url -> !url.endsWith("/signin"));
    }
}
